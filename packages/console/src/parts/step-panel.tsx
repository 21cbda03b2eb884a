import type { GraphStep, SubscriptionReport } from "@millrace/api";
import {
  type DeliverySpec,
  type Destination,
  describeCall,
  describeFilters,
  describeStatuses,
  filtersOf,
  formatDuration,
  parseDuration,
  type ResourceName,
  urisOf,
} from "@millrace/model";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { serverNow } from "../gateway/clock.ts";
import { useRead } from "../gateway/polling.ts";
import { retryText } from "../history/run-wording.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { counted, sentence, titleOf, waitText } from "../text/wording.ts";
import { Facts, Loading } from "./basics.tsx";
import { DestinationText } from "./destination.tsx";
import { factsOf } from "./details.tsx";
import { Faults } from "./faults.tsx";
import { PauseButton } from "./pause.tsx";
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
      <Faults of={step} />
      {step.stage?.former && (
        <p class="dim">It is from before an edit, and goes when its events are done.</p>
      )}
      {step.deadLetters > 0 && (
        <a href={hrefOf({ view: "dead", of: step.name })}>
          See its {counted(step.deadLetters, "dead letter")}
        </a>
      )}
      <PauseButton target={step.pausedBy ?? step.target} isPaused={step.pausedBy !== undefined} />
      {report?.retrying && <Retrying {...report.retrying} />}
      {traffic && <TrafficChart traffic={traffic} />}
      {report ? <Policy report={report} step={step} /> : <Loading reading={reading} />}
    </aside>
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

function Policy({ report, step }: { report: SubscriptionReport; step: GraphStep }): VNode {
  const { resource, delivery, attempts, givesUpAfterMs } = report;
  const { subscriberUri, replyUri, deadLetterSinkUri } = urisOf(resource.status);
  const { namespace } = step.name;
  const destination = (to: Destination | undefined, uri: string | undefined): VNode | undefined =>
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
          ["Calls", destination(step.subscriber, subscriberUri)],
          ...factsOf(describeCall(resource.spec)),
          ["Replies to", destination(step.reply, replyUri)],
          ["Gives up", givesUp],
          ["Sink", sink ?? "none; dead letters are stored"],
        ]}
      />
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
    </>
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
