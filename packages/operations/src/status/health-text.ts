import type { PauseReport, Served, Summary } from "@millrace/api";
import {
  adviceFor,
  describeRefusalCounts,
  type FilterErrors,
  healthOf,
  nameOf,
  type StopReport,
  sameName,
} from "@millrace/model";
import { age, count, printable, shorten } from "@millrace/model/text";
import { qualifiedName, targetArgs } from "../target.ts";

/** Why events are not getting through, ready to print. */
export interface Hold {
  readonly reason: string;
  readonly message: string;
  readonly since: string;
  readonly advice: readonly string[];
  /** False for a Channel of which only some readers are paused. */
  readonly isWhole: boolean;
}

/**
 * How long after the last unplanned stop the advice is shown. When a subscriber is fixed and starts
 * to reply, the only sign is that no more events stop.
 */
const STOP_ADVICE_MS = 3_600_000;
/** Filter errors and refusals are counted for ever, so a note on them ends this long after the last. */
const RECENT_MS = 3_600_000;

/** `formatCommand` is applied to each command in the advice, so that a terminal can keep it whole. */
export function holdOf(
  { resource, pauses }: Summary,
  formatCommand = (command: string): string => command,
): Hold | undefined {
  const resumeAdvice = (pause: PauseReport): string =>
    `to go on: ${formatCommand(`millrace resume ${targetArgs(pause)}`)}`;
  const { held } = healthOf(resource.status);
  const [pause] = pauses;

  if (held) {
    const { reason = "", message = "", lastTransitionTime, lastFailureTime } = held;
    const advice = adviceFor(held, formatCommand);
    const latest = lastFailureTime ? `, the last ${age(lastFailureTime)} ago` : "";
    // Beside another cause, a bare command would read as the remedy for that cause.
    const resume = pauses.map((each) =>
      reason === "Paused"
        ? resumeAdvice(each)
        : `${pausedText(each, resource)} too; ${resumeAdvice(each)}`,
    );
    return {
      reason,
      message: shorten(printable(message), 200) + latest,
      since: sinceText(lastTransitionTime),
      advice: advice === undefined ? resume : [advice, ...resume],
      isWhole: true,
    };
  }
  if (pause === undefined) return undefined;
  // A Channel's condition does not report that one of its Subscriptions is paused.
  return {
    reason: "Paused",
    message: pausedText(pause, resource),
    since: sinceText(pause.since),
    advice: pauses.map(resumeAdvice),
    isWhole: sameName(pause, nameOf(resource)),
  };
}

function pausedText(pause: PauseReport, resource: Served): string {
  if (pause.step !== undefined) return `step ${pause.step} is paused`;
  return `${sameName(pause, nameOf(resource)) ? "it" : qualifiedName(pause)} is paused`;
}

export function holdLines({ message, since, advice, isWhole }: Hold): string[] {
  return [`${isWhole ? "not" : "not all"} delivering ${since}: ${message}`, ...advice];
}

/** The damage that was found in the files of the resource's stream, and when it was found. */
export function damageOf({ resource }: Summary): string | undefined {
  const { message, lastTransitionTime = "" } = healthOf(resource.status).damage ?? {};
  return message && `${printable(message)} (found ${age(lastTransitionTime)} ago)`;
}

/** A note for a resource whose last call failed, but which has no event waiting to try again. */
export function lastFailureOf({ resource }: Summary): string | undefined {
  const { message, lastFailureTime = "" } = healthOf(resource.status).lastFailure ?? {};
  return message && `${age(lastFailureTime)} ago, ${shorten(printable(message), 200)}`;
}

export function filterErrorsText(errors: FilterErrors, now = Date.now()): string {
  const { count: amount, lastTime, lastMessage } = errors;
  return (
    `${count(amount, "event")} counted as no match because a filter failed, ` +
    `the last ${age(lastTime, now)} ago: ${shorten(printable(lastMessage), 200)}`
  );
}

/**
 * A note on the events that a Trigger's filter failed on, or the requests that a WebhookSource
 * refused. Neither makes a dead letter or changes a condition, so nothing else would show them.
 */
export function turnedAwayLines(resource: Served, now = Date.now()): string[] {
  const isRecent = (time: string): boolean => now - Date.parse(time) < RECENT_MS;
  if (resource.kind === "Trigger") {
    const errors = resource.status.filterErrors;
    return errors && isRecent(errors.lastTime) ? [filterErrorsText(errors, now)] : [];
  }
  const refusals = resource.kind === "WebhookSource" ? resource.status.refusals : undefined;
  const last = refusals?.latest[0];
  if (refusals === undefined || last === undefined || !isRecent(last.time)) return [];
  const latest = `the last ${age(last.time, now)} ago: ${shorten(last.message, 200)}`;
  return [printable(`refused ${describeRefusalCounts(refusals)}, ${latest}`)];
}

function sinceText(time: string): string {
  return `since ${printable(time)} (${age(time)} ago)`;
}

/**
 * At most one line about the events that stopped because a step gave no reply. The count is never
 * reset, so the advice is shown only while the last unplanned stop is recent.
 */
export function stoppedLines(stopped: StopReport | undefined, now = Date.now()): string[] {
  if (stopped === undefined) return [];
  const { steps = [], lastTime, lastUnplannedTime, lastUnplannedCause } = stopped;
  const advice = lastUnplannedCause ?? "answer 200 with a CloudEvent, or set delivery.onNoReply";
  const place = steps.length === 0 ? "" : ` than ${printable(steps.join(" or "))}`;
  const isRecent =
    lastUnplannedTime !== undefined && now - Date.parse(lastUnplannedTime) < STOP_ADVICE_MS;
  return [
    `${count(stopped.count, "event")} went no further${place} for want of a reply, ` +
      `the last ${age(lastTime, now)} ago` +
      (isRecent ? `; ${printable(advice)}` : ""),
  ];
}
