import type { Summary } from "@millrace/api";
import { adviceFor, healthOf, nameOf, sameName, type StopReport } from "@millrace/model";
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

/** A subscriber that has learnt to reply leaves no other sign than that the stops have ended. */
const STOP_ADVICE_MS = 3_600_000;

/** `formatCommand` is applied to each command in the advice, so that a terminal can keep it whole. */
export function holdOf(
  { resource, pauses }: Summary,
  formatCommand = (command: string): string => command,
): Hold | undefined {
  const resume = pauses.map(
    (pause) => `to go on: ${formatCommand(`millrace resume ${targetArgs(pause)}`)}`,
  );
  const { held } = healthOf(resource.status);
  const [pause] = pauses;

  if (held) {
    const { reason = "", message = "", lastTransitionTime, lastFailureTime } = held;
    const advice = adviceFor(held, formatCommand);
    const latest = lastFailureTime ? `, the last ${age(lastFailureTime)} ago` : "";
    return {
      reason,
      message: shorten(printable(message), 200) + latest,
      since: sinceText(lastTransitionTime),
      advice: advice === undefined ? resume : [advice, ...resume],
      isWhole: true,
    };
  }
  if (pause === undefined) return undefined;
  // A Channel's condition does not tell of its readers' pauses.
  const isWhole = sameName(pause, nameOf(resource));
  const subject = isWhole ? "it" : qualifiedName(pause);
  const message = `${pause.step === undefined ? subject : `step ${pause.step}`} is paused`;
  return { reason: "Paused", message, since: sinceText(pause.since), advice: resume, isWhole };
}

export function holdLines({ message, since, advice, isWhole }: Hold): string[] {
  return [`${isWhole ? "not" : "not all"} delivering ${since}: ${message}`, ...advice];
}

/** What was found wrong with its files, and when. */
export function damageOf({ resource }: Summary): string | undefined {
  const { message, lastTransitionTime = "" } = healthOf(resource.status).damage ?? {};
  return message && `${printable(message)} (found ${age(lastTransitionTime)} ago)`;
}

/** Nothing waits, so nothing is wrong, but the subscriber has not been seen to work again. */
export function lastFailureOf({ resource }: Summary): string | undefined {
  const { message, lastFailureTime = "" } = healthOf(resource.status).lastFailure ?? {};
  return message && `${age(lastFailureTime)} ago, ${shorten(printable(message), 200)}`;
}

function sinceText(time: string): string {
  return `since ${printable(time)} (${age(time)} ago)`;
}

/** One line at most. The count is never reset, so the advice goes once it no longer applies. */
export function stoppedLines(stopped: StopReport | undefined, now = Date.now()): string[] {
  if (stopped === undefined) return [];
  const { steps = [], lastTime, lastUnplannedTime } = stopped;
  const place = steps.length === 0 ? "" : ` than ${printable(steps.join(" or "))}`;
  const isRecent =
    lastUnplannedTime !== undefined && now - Date.parse(lastUnplannedTime) < STOP_ADVICE_MS;
  return [
    `${count(stopped.count, "event")} went no further${place} for want of a reply, ` +
      `the last ${age(lastTime, now)} ago` +
      (isRecent ? "; answer 200 with a CloudEvent, or set delivery.onNoReply" : ""),
  ];
}
