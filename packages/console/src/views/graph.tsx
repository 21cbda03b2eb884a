import type { Graph, GraphStep } from "@millrace/api";
import {
  describeDestination,
  isChannel,
  isParent,
  isSubscription,
  type ResourceName,
  traitsOf,
} from "@millrace/model";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { serverNow } from "../gateway/clock.ts";
import { usePoll } from "../gateway/polling.ts";
import { NO_TREND, type Trend, Trends } from "../health/trend.ts";
import { faultsOf, rankOf, type State, stateOf, worstOf } from "../health/troubles.ts";
import { Address, Ago, Command, Facts, Loading, Notice, Pill } from "../parts/basics.tsx";
import { factsOf } from "../parts/details.tsx";
import { Diagram, ENTRY } from "../parts/diagram.tsx";
import { Faults } from "../parts/faults.tsx";
import { NameLink, ResourceHead } from "../parts/names.tsx";
import { useFilter, usePages } from "../parts/paging.tsx";
import { PauseButton } from "../parts/pause.tsx";
import { RefusalsCard } from "../parts/refusals.tsx";
import { StepPanel } from "../parts/step-panel.tsx";
import { named } from "../text/commands.ts";
import { andScheduled, counted, formatCount, titleOf } from "../text/wording.ts";

/** Steps that stay together on a page: a Sequence, one branch, or one Subscription or Trigger. */
type StepGroup = readonly GraphStep[];

const GROUPS_SHOWN = 6;
const PAUSED_SHOWN = 6;

export function GraphView({ of, step }: { of: ResourceName; step: string | undefined }): VNode {
  const [trends] = useState(() => new Trends());
  const reading = usePoll(async (client) => {
    const graph = await client.graph(of);
    const samples = graph.steps.map(
      ({ name, deliveries, backlog }) => [name.name, { counter: deliveries, backlog }] as const,
    );
    const entry = [ENTRY, { counter: graph.accepted, backlog: graph.backlog }] as const;
    return { graph, trends: trends.record([entry, ...samples]) };
  });

  const { value } = reading;
  const chosen = value?.graph.steps.find(({ name }) => name.name === step);
  return (
    <>
      <ResourceHead of={of} view="graph">
        {value && <Pill state={stateOfWhole(value.graph, value.trends)} />}
      </ResourceHead>
      {value ? (
        <div class="beside">
          <div class="stack">
            <Steps of={of} {...value} chosen={step} />
            {value.graph.webhook && <RefusalsCard refusals={value.graph.webhook.refusals} />}
          </div>
          {chosen ? (
            <StepPanel key={step} of={of} step={chosen} />
          ) : (
            <WholePanel of={of} graph={value.graph} />
          )}
        </div>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}

function stateOfWhole(graph: Graph, trends: ReadonlyMap<string, Trend>): State {
  const faults = [graph, ...graph.steps].flatMap((each) => faultsOf(each, serverNow()));
  return faults.length > 0
    ? worstOf(faults, graph.isPaused)
    : stateOf(graph, trends.get(ENTRY) ?? NO_TREND);
}

interface StepsProps {
  readonly of: ResourceName;
  readonly graph: Graph;
  readonly trends: ReadonlyMap<string, Trend>;
  readonly chosen: string | undefined;
}

function Steps({ of, graph, trends, chosen }: StepsProps): VNode {
  const groups = stepGroupsOf(graph.steps);
  const isLong = groups.length > GROUPS_SHOWN;
  // The step that the URL named at first is sorted to the front. Choosing another moves nothing.
  const [linked] = useState(chosen);
  const rank = (group: StepGroup): number => {
    if (group.some(({ name }) => name.name === linked)) return -1;
    const faults = rankOf(group.flatMap((step) => faultsOf(step, serverNow())));
    return Math.min(faults, group.some(({ deadLetters }) => deadLetters > 0) ? 2 : faults);
  };
  const ordered = isLong ? groups.toSorted((a, b) => rank(a) - rank(b)) : groups;
  const [matches, filter, typed] = useFilter(ordered, textOf, "Filter by name or destination");
  const [page, pager] = usePages(isLong ? matches : groups, GROUPS_SHOWN, "steps", typed);

  return (
    <section class="card stack canvas" aria-label="Graph">
      {isLong && (
        <div class="spread">
          {filter}
          {pager}
        </div>
      )}
      <Diagram
        of={of}
        entry={entryLabel(graph)}
        steps={page.flat()}
        trends={trends}
        chosen={chosen}
      />
      {isLong && (
        <p class="dim">{page.length > 0 ? "Those in trouble come first." : "Nothing matches."}</p>
      )}
      {groups.length === 0 && !graph.notReady && (
        <Notice tone="warn">
          It has no {isChannel(of) ? traitsOf(of.kind).subscriptionKind : "Subscription"}, so it
          accepts events and keeps none.
        </Notice>
      )}
    </section>
  );
}

function entryLabel({ ticks, webhook }: Graph): string {
  if (webhook) return "Webhooks";
  return ticks ? "Ticks" : "Events in";
}

function stepGroupsOf(steps: readonly GraphStep[]): StepGroup[] {
  const groups = new Map<string, GraphStep[]>();
  for (const step of steps) {
    const { name, stage } = step;
    const branch = stage?.role === "filter" ? stage.feeds : stage?.channel;
    const key = stage?.role === "step" ? "" : (branch ?? name.name);
    groups.set(key, [...(groups.get(key) ?? []), step]);
  }
  return [...groups.values()];
}

function textOf(group: StepGroup): string {
  return group
    .map(
      (step) =>
        `${titleOf(step)[1]} ${describeDestination(step.subscriber)} ${step.operation ?? ""}`,
    )
    .join(" ");
}

function WholePanel({ of, graph }: { of: ResourceName; graph: Graph }): VNode {
  const { address, ticks, webhook, backlog, scheduled, deadLetters, steps } = graph;
  // On a phone, a panel with a warning goes above the graph. This is decided once, so that the
  // panel does not move while the user is touching it.
  const [isUrgent] = useState(() => faultsOf(graph, serverNow()).length > 0);
  return (
    <aside class={isUrgent ? "card stack urgent" : "card stack"} aria-labelledby="whole-title">
      <h2 id="whole-title">This {of.kind}</h2>
      <Faults of={graph} />
      <Facts
        facts={[
          [
            "Events",
            `${formatCount(backlog)} waiting${andScheduled(scheduled)}, ${counted(deadLetters, "dead letter")}`,
          ],
          ["Part of", graph.partOf && <NameLink of={graph.partOf} />],
          ["Schedule", ticks && <code>{ticks.schedule}</code>],
          ["Last tick", ticks && (ticks.last ? <Ago time={ticks.last} /> : "none yet")],
          ["HTTP", address && <Address text={address.url} />],
          ["NATS", address?.subject && <code>{address.subject}</code>],
          ...factsOf(webhook?.details ?? []),
        ]}
      />
      {!isSubscription(of) && !graph.partOf && <Pausing of={of} graph={graph} />}
      {steps.length > 0 && (
        <>
          <p class="dim">Choose a step in the graph to see its policy, or see them all with:</p>
          <Command words={["describe", ...named(of)]} />
        </>
      )}
    </aside>
  );
}

function Pausing({ of, graph: { isPaused, steps } }: { of: ResourceName; graph: Graph }): VNode {
  const paused = isPaused ? [] : steps.filter(({ pausedBy }) => pausedBy !== undefined);
  const titles = paused.slice(0, PAUSED_SHOWN).map((step) => titleOf(step).join(" "));
  const more = paused.length - titles.length;
  return (
    <>
      {paused.length > 0 && (
        <p>
          Paused on their own: {titles.join(", ")}
          {more > 0 && `, and ${formatCount(more)} more`}
        </p>
      )}
      {/* Resuming a flow resumes all its steps. Resuming a Channel or Broker leaves such pauses. */}
      {paused.length > 0 && isParent(of) && <PauseButton target={of} isPaused />}
      <PauseButton key="whole" target={of} isPaused={isPaused} />
    </>
  );
}
