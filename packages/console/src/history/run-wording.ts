import type {
  AttemptReport,
  DeliveryReport,
  Place,
  RetryReport,
  RunState,
  Timeline,
} from "@millrace/api";
import { displayName } from "@millrace/model";
import type { State } from "../health/troubles.ts";
import { counted, durationText, errorText, formatCount } from "../text/wording.ts";
import { RUN_FIELD } from "../navigation/run-search.ts";
import { isFailure, isUndo, isUnfinished } from "./bars.ts";

export const RUN_LABELS: Readonly<Record<RunState, State>> = {
  running: { tone: "warn", label: "Running" },
  done: { tone: "good", label: "Done" },
  stopped: { tone: "plain", label: "Stopped" },
  dead: { tone: "bad", label: "Dead" },
  undone: { tone: "plain", label: "Undone" },
};

/** A run in which all that is left waits on purpose is shown as that. */
export function runState({ state, deliveries }: Timeline): State {
  const open = deliveries.filter(isUnfinished);
  const isScheduled = open.length > 0 && open.every((each) => each.state === "scheduled");
  return isScheduled ? DELIVERY_LABELS.scheduled : RUN_LABELS[state];
}

const DELIVERY_LABELS: Readonly<Record<DeliveryReport["state"], State>> = {
  waiting: { tone: "warn", label: "Waiting" },
  inProgress: { tone: "warn", label: "In a call" },
  retrying: { tone: "warn", label: "Retrying" },
  scheduled: { tone: "calm", label: "Scheduled" },
  undone: { tone: "plain", label: "Undone" },
  finished: { tone: "plain", label: "Finished" },
  delivered: { tone: "good", label: "Delivered" },
  skipped: { tone: "plain", label: "Skipped" },
  stopped: { tone: "plain", label: "Stopped" },
  dead: { tone: "bad", label: "Dead" },
};

const FIELD_NAMES = new Map([
  [RUN_FIELD, "run id"],
  ["id", "event id"],
]);

export function fieldText(field: string): string {
  return FIELD_NAMES.get(field) ?? field;
}

/** A row's name, and what it is part of, such as "charge" and "sequence/orders". */
export function deliveryTitle({ kind, subscription, flow, step }: Place): [string, string] {
  if (flow === undefined) return [subscription, kind.toLowerCase()];
  if (step === undefined) return [flow, displayName({ kind, name: subscription })];
  return [/^\d+$/.test(step) ? `step ${step}` : step, flow];
}

export function deliveryState(delivery: DeliveryReport): State {
  const { state, isPaused, matched, deadLetter, attempts } = delivery;
  if (isPaused && (state === "waiting" || state === "retrying")) {
    return { tone: "warn", label: "Paused" };
  }
  if (state === "dead") {
    const label = attempts.at(-1)?.reason === "cancelled" ? "Cancelled" : "Dead";
    if (deadLetter?.state === "replayed") return { tone: "plain", label: "Replayed" };
    return { tone: deadLetter?.state === "undone" ? "plain" : "bad", label };
  }
  if (state === "delivered" && delivery.schedule) return { tone: "good", label: "Waited" };
  if (matched === undefined) return DELIVERY_LABELS[state];
  return matched.length > 0
    ? { tone: "good", label: "Routed" }
    : { tone: "plain", label: "No match" };
}

export function attemptState({ outcome, reason, code }: AttemptReport): State {
  const answer = code === undefined ? undefined : `Answered ${code}`;
  switch (outcome) {
    case "delivered":
      return { tone: "good", label: answer ?? "Delivered" };
    case "skipped":
      return { tone: "plain", label: answer ? `${answer}, skipped` : "Skipped" };
    case "stopped":
      return { tone: "plain", label: answer ? `${answer}, no reply` : "No reply" };
    case "retried":
    case "failed":
    case "dead": {
      const isStatus = reason === undefined || reason === "status";
      const label = isStatus ? (answer ?? "Failed") : errorText({ reason, code: code ?? 0 });
      return { tone: "bad", label };
    }
  }
}

function dueText(time: string, nowMs: number): string {
  const leftMs = Date.parse(time) - nowMs;
  // The page is drawn again only every few seconds, so fractions of one would mislead.
  return leftMs > 0 ? `in ${durationText(Math.ceil(leftMs / 1_000) * 1_000)}` : "now";
}

/** Such as "attempt 4 is due in 2m 5s". */
export function retryText(retry: RetryReport, nowMs: number): string {
  return `attempt ${formatCount(retry.attempts + 1)} is due ${dueText(retry.nextAttempt, nowMs)}`;
}

/** What a delivery waits for, or how it ended where its state alone does not say. */
export function statusText(delivery: DeliveryReport, nowMs: number): string | undefined {
  const { state, isPaused, retry, schedule, attempts } = delivery;
  switch (state) {
    case "waiting":
    case "retrying":
      if (isPaused) return "It is paused here, and waits to be resumed.";
      if (retry) return `It waits for a retry: ${retryText(retry, nowMs)}.`;
      return state === "waiting" ? "It waits for its turn." : "It waits for a retry.";
    case "scheduled":
      if (schedule === undefined) return "It is held on purpose.";
      return schedule.awaits === undefined
        ? `It is held on purpose, and is due ${dueText(schedule.due, nowMs)}.`
        : `It waits for another event, and times out ${dueText(schedule.due, nowMs)}.`;
    case "undone":
      return attempts.some(({ deadLetter }) => deadLetter !== undefined)
        ? "It failed for good. Some of the undos that followed failed too, and have dead letters of their own."
        : "It failed for good, and the run's finished calls were undone.";
    case "inProgress":
      return "It waits for the answer to a call.";
    case "finished":
      return "It has left this step, but there is no record of how.";
    case "skipped":
      return "This step was skipped.";
    case "stopped":
      return "The next step needed a reply and none came, so the event went no further.";
    case "dead":
      return deathText(attempts.findLast(isFailure), schedule !== undefined);
    case "delivered":
      return undefined;
  }
}

function deathText(last: AttemptReport | undefined, wasHeld: boolean): string {
  if (wasHeld && last?.reason === "timeout") return "The awaited event did not come in time.";
  if (last?.reason === "cancelled") return "It was cancelled while it waited.";
  if (last?.reason === "overflow") return "The Trigger's backlog was full, so no call was made.";
  if (last === undefined || last.number === 0) return "It became a dead letter.";
  return `It became a dead letter after ${counted(last.number, "attempt")}${last.call ? ` of ${last.call}` : ""}.`;
}

/** The few words under a row's state. */
export function rowNote(delivery: DeliveryReport, nowMs: number): string | undefined {
  const { state, isPaused, retry, matched, schedule, attempts } = delivery;
  if (state === "scheduled" && schedule)
    return `${schedule.awaits ? "ends" : "due"} ${dueText(schedule.due, nowMs)}`;
  if (state === "retrying" && retry && !isPaused) return `due ${dueText(retry.nextAttempt, nowMs)}`;
  if (matched?.length) return `to ${counted(matched.length, "Trigger")}`;
  const named = attempts.filter(({ call }) => call !== undefined);
  const undos = named.filter(isUndo);
  const distinct = (some: readonly AttemptReport[]): number =>
    new Set(some.map(({ call }) => call)).size;
  if (undos.length > 0) return counted(distinct(undos), "undo");
  if (named.length > 0) return counted(distinct(named), "call");
  const calls = Math.max(0, ...attempts.map(({ number }) => number));
  return calls > 1 ? counted(calls, "attempt") : undefined;
}
