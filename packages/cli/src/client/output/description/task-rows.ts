/** The rows of a step that waits, fans out or can be undone. */

import type { Served, SubscriptionReport } from "@millrace/api";
import {
  describeAwaited,
  describeCall,
  describeFilters,
  displayName,
  flowOf,
  formatDuration,
  ITEMS_AT_ONCE,
  type OnFailure,
  type ParallelCall,
  parseDuration,
  STEP_ANNOTATION,
  type Task,
  type TaskSpec,
  type UndoSpec,
  type WaitForSpec,
} from "@millrace/model";
import { printable, shorten } from "@millrace/model/text";
import { dim } from "../../../terminal/style.ts";
import { destinationText } from "./destination-text.ts";
import { callPolicyRows, undoPolicyText } from "./policy-rows.ts";
import { detailRows, labelled, type Row } from "./rows.ts";

const EXPRESSION_LENGTH = 200;

const AFTER_FAILURE: Readonly<Record<OnFailure, string>> = {
  undo: "undo the run's finished calls, unless an outcome is unknown",
  hold: "hold it as a dead letter, to be replayed or undone by hand",
};

export function taskSpecOf(resource: Served): TaskSpec {
  return resource.kind === "Subscription" ? resource.spec : {};
}

/** What the step does. The calls of a `parallel` are in {@link parallelRows}. */
export function taskRows(task: Task | undefined, { delivery }: SubscriptionReport): Row[] {
  switch (task?.kind) {
    case "delay":
      return [["delay", durationText(task.duration)]];
    case "until":
      return [["until", expressionText(task.expression)]];
    case "waitFor":
      return waitForRows(task);
    case "forEach": {
      const atOnce = task.concurrency ?? delivery.concurrency ?? ITEMS_AT_ONCE;
      return [["for each", `${expressionText(task.items)} ${dim(`(${atOnce} at a time)`)}`]];
    }
    default:
      return [];
  }
}

function waitForRows(waitFor: WaitForSpec): Row[] {
  const { filters = [], key, eventKey = key, timeout, onTimeout } = waitFor;
  const then = onTimeout === "continue" ? "goes on" : "fails";
  return [
    ["waits for", printable(describeAwaited(waitFor))],
    ...(filters.length > 0 ? labelled("filters", describeFilters({ filters }).map(printable)) : []),
    ["key", `${expressionText(key)} here, ${expressionText(eventKey)} in the awaited event`],
    ["timeout", `${durationText(timeout)}, and then it ${then}`],
  ];
}

export function parallelRows(task: Task | undefined, report: SubscriptionReport): Row[] {
  return task?.kind === "parallel" ? task.calls.flatMap((call) => callRows(call, report)) : [];
}

function callRows(call: ParallelCall, report: SubscriptionReport): Row[] {
  const { resource } = report;
  const own = [
    ...detailRows(describeCall(call)),
    ...undoRows(call.undo, resource),
    ...callPolicyRows(report, call.delivery),
  ];
  return [
    [`call ${printable(call.name)}`, destinationText(resource, call, undefined)],
    ...own.map(([label, text]): Row => [label && `  ${label}`, text]),
  ];
}

export function undoRows(undo: UndoSpec | undefined, owner: Served): Row[] {
  if (undo === undefined) return [];
  const request = describeCall({ request: undo.request }).flatMap(({ lines }) => lines);
  const goesElsewhere = (undo.ref ?? undo.uri) !== undefined;
  return labelled("undo", [
    ...request.map(printable),
    ...(goesElsewhere ? [`to ${destinationText(owner, undo, undefined)}`] : []),
    ...undoPolicyText(undo.delivery),
  ]);
}

export function onFailureRows({ onFailure }: TaskSpec): Row[] {
  return onFailure ? [["on failure", AFTER_FAILURE[onFailure]]] : [];
}

/** The Trigger that a flow makes for a `waitFor` calls nothing. */
export function listenerRows(resource: Served): Row[] {
  const listen = resource.kind === "Trigger" ? resource.spec.listen : undefined;
  if (listen === undefined) return [];
  const owner = flowOf(resource);
  const step = resource.metadata.annotations?.[STEP_ANNOTATION] ?? listen.step;
  return [
    ["ends waits", printable(`${owner ? `in ${displayName(owner)} ` : ""}at step ${step}`)],
    ["key", expressionText(listen.eventKey)],
  ];
}

function durationText(written: string): string {
  const ms = parseDuration(written);
  return ms === undefined ? printable(written) : formatDuration(ms);
}

function expressionText(expression: string): string {
  return shorten(printable(expression.trim().replace(/\s*\n\s*/g, " ")), EXPRESSION_LENGTH);
}
