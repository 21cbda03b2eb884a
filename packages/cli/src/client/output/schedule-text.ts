import type { ScheduleReport } from "@millrace/api";
import { printable, shorten } from "@millrace/model/text";
import { dueText } from "./time-text.ts";

const KEY_LENGTH = 60;

/** Such as `order.approved from broker/office with the key "42"`. Undefined unless it is a `waitFor`. */
export function awaitedText({ awaits, key }: ScheduleReport): string | undefined {
  if (awaits === undefined) return undefined;
  const which = key === undefined ? "" : ` with the key "${shorten(printable(key), KEY_LENGTH)}"`;
  return printable(awaits) + which;
}

/** Such as `goes on at 14:30:05, in 40s`, or `times out at 14:30:05, in 40s`. */
function waitEndText({ due, awaits }: ScheduleReport, now: string): string {
  const time = dueText(due, now);
  const isWaitFor = awaits !== undefined;
  if (Date.parse(due) <= Date.parse(now)) return isWaitFor ? `its timeout is ${time}` : time;
  return `${isWaitFor ? "times out" : "goes on"} ${time}`;
}

export function scheduleText(schedule: ScheduleReport, now: string): string {
  const awaited = awaitedText(schedule);
  return (awaited ? `awaits ${awaited}; ` : "") + waitEndText(schedule, now);
}
