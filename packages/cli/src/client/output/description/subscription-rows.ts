import type { Served, SubscriptionReport } from "@millrace/api";
import {
  describeCall,
  describeFilters,
  filtersOf,
  hasSubscriber,
  isWait,
  replyDestinationOf,
  urisOf,
} from "@millrace/model";
import { age, count, printable, shorten } from "@millrace/model/text";
import { filterErrorsText, stoppedLines } from "@millrace/operations";
import { bad, warn } from "../../../terminal/style.ts";
import { causeWithCall } from "../dead-letter-text.ts";
import { retryText } from "../retry-text.ts";
import { undoMark } from "../undo-text.ts";
import { destinationText } from "./destination-text.ts";
import { deliveringRows, heldRows, lastFailureRows } from "./health-rows.ts";
import { policyRows, sinkRow } from "./policy-rows.ts";
import { detailRows, labelled, type Row } from "./rows.ts";
import {
  listenerRows,
  onFailureRows,
  parallelRows,
  taskRows,
  taskSpecOf,
  undoRows,
} from "./task-rows.ts";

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
  const taskSpec = taskSpecOf(resource);
  const { task, undo } = taskSpec;
  const listener = listenerRows(resource);
  const makesCalls = !isWait(task) && listener.length === 0;

  return [
    ...heldRows(resource),
    ...deliveringRows(report),
    ...lastFailureRows(report),
    ...(stage?.former ? [["note", FORMER_NOTE] as const] : []),
    ...(filters ? labelled("takes", describeFilters(filters).map(printable)) : []),
    ...filterErrorRows(resource),
    ...listener,
    ...taskRows(task, report),
    ...(makesCalls && hasSubscriber(task)
      ? [["calls", destinationText(resource, subscriber, subscriberUri)] as const]
      : []),
    ...detailRows(describeCall(resource.spec)),
    ...parallelRows(task, report),
    ...undoRows(undo, resource),
    ...(reply && !goesOn
      ? [["replies to", destinationText(resource, reply, replyUri)] as const]
      : []),
    ...(makesCalls ? policyRows(report) : []),
    ...onFailureRows(taskSpec),
    ...(makesCalls || sink
      ? [sinkRow(report, sink && destinationText(resource, sink, deadLetterSinkUri))]
      : []),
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
  if (report.scheduled) rows.push(["scheduled", count(report.scheduled, "event")]);
  if (deadLetters > 0) {
    const unsent = awaitingSink > 0 ? `, ${awaitingSink} of them still on the way to the sink` : "";
    rows.push(["dead", bad(count(deadLetters, "dead letter")) + unsent]);
  }
  if (last) {
    const cause = shorten(causeWithCall(last), 100) + undoMark(last);
    rows.push(["", `last, ${age(last.time)} ago: ${cause}`]);
  }
  return [...rows, ...labelled("stopped", stoppedLines(report.resource.status.stopped))];
}
