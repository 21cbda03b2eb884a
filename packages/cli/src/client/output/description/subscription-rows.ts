import type { Served, SubscriptionReport } from "@millrace/api";
import {
  describeCall,
  describeFilters,
  filtersOf,
  replyDestinationOf,
  urisOf,
} from "@millrace/model";
import { age, count, printable, shorten } from "@millrace/model/text";
import { filterErrorsText, stoppedLines } from "@millrace/operations";
import { bad, warn } from "../../../terminal/style.ts";
import { failureCause } from "../dead-letter-text.ts";
import { retryText } from "../retry-text.ts";
import { destinationText } from "./destination-text.ts";
import { deliveringRows, heldRows, lastFailureRows } from "./health-rows.ts";
import { policyRows } from "./policy-rows.ts";
import { detailRows, labelled, type Row } from "./rows.ts";

const FORMER_NOTE =
  "from before an edit; it keeps its destination, and goes when its events are done";

export function subscriptionRows(report: SubscriptionReport): Row[] {
  const { resource, stage } = report;
  const { subscriber } = resource.spec;
  const reply = replyDestinationOf(resource);
  const filters = filtersOf(resource);
  const { subscriberUri, replyUri, deadLetterSinkUri } = urisOf(resource.status);
  const sink = report.delivery.deadLetterSink;
  // Inside a flow, replies go to the next step, which is not worth a row.
  const goesOn = stage?.feeds !== undefined;

  return [
    ...heldRows(resource),
    ...deliveringRows(report),
    ...lastFailureRows(report),
    ...(stage?.former ? [["note", FORMER_NOTE] as const] : []),
    ...(filters ? labelled("takes", describeFilters(filters).map(printable)) : []),
    ...filterErrorRows(resource),
    ["calls", destinationText(resource, subscriber, subscriberUri)],
    ...detailRows(describeCall(resource.spec)),
    ...(reply && !goesOn
      ? [["replies to", destinationText(resource, reply, replyUri)] as const]
      : []),
    ...policyRows(report, sink && destinationText(resource, sink, deadLetterSinkUri)),
    ...trafficRows(report),
  ];
}

function filterErrorRows(resource: Served): Row[] {
  const errors = resource.kind === "Trigger" ? resource.status.filterErrors : undefined;
  return errors ? [["errors", warn(filterErrorsText(errors))]] : [];
}

function retryRows({ retrying }: SubscriptionReport): Row[] {
  if (retrying === undefined) return [];
  const { next } = retrying;
  const which = next.run === undefined ? "" : ` is run ${printable(next.run)}`;
  return labelled("retrying", [
    `${warn(count(retrying.count, "event"))}; the first that is due${which}:`,
    retryText(next, new Date().toISOString()),
  ]);
}

function trafficRows(report: SubscriptionReport): Row[] {
  const { backlog, inProgress, deadLetters, awaitingSink, lastDeadLetter: last } = report;
  const rows: Row[] = [];
  if (backlog > 0) {
    // A paused step keeps the messages that it had already pulled, but makes no calls with them.
    const isBusy = inProgress > 0 && report.pauses.length === 0;
    const busy = isBusy ? `, ${inProgress} of them in a call or due for a retry` : "";
    rows.push(["waiting", warn(count(backlog, "event")) + busy]);
  }
  rows.push(...retryRows(report));
  if (deadLetters > 0) {
    const unsent = awaitingSink > 0 ? `, ${awaitingSink} of them still on the way to the sink` : "";
    rows.push(["dead", bad(count(deadLetters, "dead letter")) + unsent]);
  }
  if (last) rows.push(["", `last, ${age(last.time)} ago: ${shorten(failureCause(last), 100)}`]);
  return [...rows, ...labelled("stopped", stoppedLines(report.resource.status.stopped))];
}
