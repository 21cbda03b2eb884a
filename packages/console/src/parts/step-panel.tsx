import type { GraphStep, SubscriptionReport } from "@millrace/api";
import {
  type DeliverySpec,
  type Destination,
  describeCall,
  describeFilters,
  describeStatuses,
  filtersOf,
  formatDuration,
  hasSubscriber,
  parseDuration,
  type ResourceName,
  type TaskSpec,
  urisOf,
} from "@millrace/model";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { serverNow } from "../gateway/clock.ts";
import { useRead } from "../gateway/polling.ts";
import { retryText } from "../history/run-wording.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { counted, sentence, titleOf, waitText } from "../text/wording.ts";
import { Facts, Loading, Notice } from "./basics.tsx";
import { DestinationText } from "./destination.tsx";
import { factsOf } from "./details.tsx";
import { Faults } from "./faults.tsx";
import { NameLink } from "./names.tsx";
import { PauseButton } from "./pause.tsx";
import { ON_FAILURE, ParallelCalls, TASK_SUMMARIES, taskFacts, undoFacts } from "./task-facts.tsx";
import { TrafficChart } from "./traffic-chart.tsx";

type Field = Exclude<keyof DeliverySpec, "deadLetterSink">;

const FIELDS: readonly Field[] = [
  "retry",
  "retryFor",
  "backoffPolicy",
  "backoffDelay",
  "backoffMax",
  "retryAfterMax",
  "timeout",
  "onNoReply",
  "statuses",
  "format",
  "concurrency",
  "rateLimit",
  "ordered",
  "maxBacklog",
];

/** How often the chart and the next retry are read. */
const REREAD_MS = 10_000;

export function StepPanel({ of, step }: { of: ResourceName; step: GraphStep }): VNode {
  // Each poll of the graph draws the panel again, and so moves this on.
  const period = String(Math.floor(serverNow() / REREAD_MS));
  // `describe` searches for the step's last dead letter, which costs too much for every poll.
  const version = step.backlog > 0 ? `${step.version} ${period}` : step.version;
  const reading = useRead((client) => client.describe(step.name), version);
  const traffic = useRead((client) => client.traffic(step.name), period).value;
  const [report] = reading.value?.subscriptions ?? [];
  const { task, listensFor, scheduled = 0 } = step;
  const makesCalls = !listensFor && (!task || task.kind === "parallel" || task.kind === "forEach");
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);
  // On a phone the panel is below the graph. Both find their height after the first render, and
  // the page may be too short to scroll until the policy has come.
  useEffect(() => reveal(heading.current), [report === undefined]);

  return (
    <aside class="card stack" aria-labelledby="step-title">
      <div class="spread">
        <h2 id="step-title" ref={heading} tabIndex={-1}>
          {sentence(titleOf(step).join(" "))}
        </h2>
        <a href={hrefOf({ view: "graph", of })} onClick={returnToGraph}>
          Close
        </a>
      </div>
      {task && <p class="dim">{TASK_SUMMARIES[task.kind]}</p>}
      {listensFor && <Listening {...listensFor} name={step.name.name} />}
      <Faults of={step} />
      {scheduled > 0 && (
        <Notice tone="calm">
          <strong>{counted(scheduled, "event")} scheduled.</strong> Such a wait is no backlog, and
          uses no attempt.
        </Notice>
      )}
      {step.stage?.former && (
        <p class="dim">It is from before an edit, and goes when its events are done.</p>
      )}
      {step.deadLetters > 0 && (
        <a href={hrefOf({ view: "dead", of: step.name })}>
          See its {counted(step.deadLetters, "dead letter")}
        </a>
      )}
      {!listensFor && (
        <PauseButton target={step.pausedBy ?? step.target} isPaused={step.pausedBy !== undefined} />
      )}
      {report?.retrying && <Retrying {...report.retrying} />}
      {traffic && makesCalls && <TrafficChart traffic={traffic} />}
      {report ? (
        <Policy report={report} step={step} makesCalls={makesCalls} />
      ) : (
        <Loading reading={reading} />
      )}
    </aside>
  );
}

function Listening(props: { flow: ResourceName; step: string; name: string }): VNode {
  const { flow, step, name } = props;
  return (
    <p>
      This Trigger is part of <NameLink of={flow} />. It calls no service, and hands the events that
      it takes to <a href={hrefOf({ view: "graph", of: flow, step: name })}>step {step}</a>, which
      waits for them.
    </p>
  );
}

function Retrying({ count, next }: NonNullable<SubscriptionReport["retrying"]>): VNode {
  const { run, lastError } = next;
  return (
    <p>
      {counted(count, "event")} {count === 1 ? "waits" : "wait"} for a retry. Next,{" "}
      {retryText(next, serverNow())}
      {lastError && ` (last error: ${lastError})`}.{" "}
      {run && <a href={hrefOf({ view: "run", run })}>See its run</a>}
    </p>
  );
}

function reveal(heading: HTMLElement | null): void {
  const top = heading?.getBoundingClientRect().top ?? 0;
  if (top < 0 || top > innerHeight / 2) heading?.scrollIntoView();
}

function returnToGraph(): void {
  document.querySelector<HTMLElement>(".node[aria-current]")?.focus();
}

interface PolicyProps {
  readonly report: SubscriptionReport;
  readonly step: GraphStep;
  /** Retries and timeouts say nothing of a step that makes no call. */
  readonly makesCalls: boolean;
}

function Policy({ report, step, makesCalls }: PolicyProps): VNode {
  const { resource, delivery, attempts, givesUpAfterMs } = report;
  const { task, undo, onFailure }: TaskSpec = resource.kind === "Subscription" ? resource.spec : {};
  const listen = resource.kind === "Trigger" ? resource.spec.listen : undefined;
  const { subscriberUri, replyUri, deadLetterSinkUri } = urisOf(resource.status);
  const { namespace } = step.name;
  const destination = (to: Destination | undefined, uri?: string): VNode | undefined =>
    to && (
      <DestinationText to={to} uri={uri} namespace={namespace} inputs={resource.status.inputs} />
    );
  const givesUp =
    attempts === 1
      ? "at the first failure"
      : `after ${counted(attempts, "attempt")}, with ${waitText(givesUpAfterMs)} of waits between them`;
  const sink = delivery.deadLetterSink && (
    <>
      {destination(delivery.deadLetterSink, deadLetterSinkUri)}{" "}
      <span class="dim">(from {originText(report, "deadLetterSink")})</span>
    </>
  );

  const filters = filtersOf(resource);
  return (
    <>
      <Facts
        facts={[
          ["Takes", filters !== undefined && describeFilters(filters).join("\n")],
          ["Key", listen && <code>{listen.eventKey}</code>],
          ...(task
            ? taskFacts(
                task,
                namespace,
                report.origins.concurrency === "default" ? undefined : delivery.concurrency,
              )
            : []),
          ["Calls", !listen && hasSubscriber(task) && destination(step.subscriber, subscriberUri)],
          ...factsOf(describeCall(resource.spec)),
          ...undoFacts(undo, destination),
          ["Replies to", destination(step.reply, replyUri)],
          ["Gives up", makesCalls && givesUp],
          ["On failure", onFailure && ON_FAILURE[onFailure]],
          ["Sink", sink ?? "none; dead letters are stored"],
        ]}
      />
      {task?.kind === "parallel" && <ParallelCalls calls={task.calls} destination={destination} />}
      {makesCalls && <PolicyTable report={report} />}
    </>
  );
}

function PolicyTable({ report }: { report: SubscriptionReport }): VNode {
  const { delivery } = report;
  return (
    <table class="policy" aria-label="Policy">
      <thead>
        <tr>
          <th scope="col">Policy</th>
          <th scope="col">Value</th>
          <th scope="col">From</th>
        </tr>
      </thead>
      <tbody>
        {FIELDS.filter((field) => delivery[field] !== undefined).map((field) => (
          <tr class={report.origins[field] === "default" ? "dim" : "set"}>
            <td>{field}</td>
            <td>{valueText(field, delivery[field])}</td>
            <td>{originText(report, field)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function originText({ origins, stage }: SubscriptionReport, field: keyof DeliverySpec): string {
  const origin = origins[field] ?? "default";
  return `the ${origin === "step" && stage?.role !== "step" ? "branch" : origin}`;
}

function valueText(field: Field, value: DeliverySpec[Field]): string {
  if (typeof value === "object") return describeStatuses(value);
  const ms = typeof value === "string" ? parseDuration(value) : undefined;
  if (ms !== undefined) return formatDuration(ms);
  return field === "rateLimit" ? `${value}/s` : String(value);
}
