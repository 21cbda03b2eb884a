import type { AttemptReport, DeliveryReport, Timeline } from "@millrace/api";
import { formatDuration, responseText } from "@millrace/model";
import { age, printable, shorten } from "@millrace/model/text";
import { attemptsAt } from "@millrace/operations";
import { bad, dim, good, warn } from "../../../terminal/style.ts";
import { reasonText } from "../dead-letter-text.ts";
import type { Row } from "../description/rows.ts";
import { awaitedText } from "../schedule-text.ts";
import { dueText, exactTime } from "../time-text.ts";
import { inputRows } from "./input-rows.ts";

type Clock = Pick<Timeline, "started" | "now">;

const RESPONSE_LENGTH = 100;

const ARRIVALS = {
  accepted: "accepted",
  passedOn: "arrived",
  replay: "replayed",
  resend: "resent",
  undo: "sent back",
} as const;

const LETTER_STATES = {
  stored: "",
  replayed: ", which was replayed",
  undone: ", which was sent back for an undo",
  gone: ", which was purged or has expired",
} as const;

/** What happened to one event at one place. `previous` is the delivery that is shown above it. */
export function deliveryRows(
  delivery: DeliveryReport,
  previous: DeliveryReport | undefined,
  clock: Clock,
): Row[] {
  const { via, stored, eventJson, matched } = delivery;
  return [
    [ARRIVALS[via], exactTime(stored, clock.started)],
    ...inputRows(eventJson, previous?.eventJson),
    ...pastWaitRows(delivery, clock),
    ...(matched ? [matchedRow(matched)] : attemptRows(delivery, clock)),
    ...letterRows(delivery, clock),
    ...waitRows(delivery, clock),
  ];
}

function matchedRow(triggers: readonly string[]): Row {
  const names = triggers.map((name) => `trigger/${printable(name)}`).join(", ");
  return ["matched", names || warn("no Trigger")];
}

function attemptRows(delivery: DeliveryReport, { started }: Clock): Row[] {
  const attempts = attemptsAt(delivery);
  if (attempts.length === 0 && delivery.state === "finished" && !delivery.schedule) {
    return [["attempts", dim("no record of them is kept")]];
  }
  const longest = Math.max(...attempts.map((attempt) => durationOf(attempt).length));
  return attempts.map((attempt) => [
    labelOf(attempt),
    [
      exactTime(attempt.time, started),
      durationOf(attempt).padEnd(longest),
      resultOf(attempt) + ownLetterText(attempt),
    ].join("  "),
  ]);
}

/** Such as `attempt 2`, or for one of several calls `fraud` and then `fraud, attempt 2`. */
function labelOf({ call, number }: AttemptReport): string {
  if (call === undefined) return `attempt ${number}`;
  return printable(call) + (number > 1 ? `, attempt ${number}` : "");
}

function ownLetterText({ deadLetter }: AttemptReport): string {
  return deadLetter === undefined ? "" : `; became dead letter ${printable(deadLetter)}`;
}

function durationOf({ durationMs }: AttemptReport): string {
  return durationMs < 1 ? "<1ms" : formatDuration(durationMs);
}

function resultOf(attempt: AttemptReport): string {
  const { outcome, code } = attempt;
  switch (outcome) {
    case "delivered":
      return good(String(code ?? "done"));
    case "skipped":
      return code === undefined ? "skipped, with no call" : `${code}, skipped`;
    case "stopped":
      return warn(`${code ?? "done"}, with no event for the next step`);
    case "retried":
      return warn(failureOf(attempt));
    case "failed":
    case "dead":
      return bad(failureOf(attempt));
  }
}

function failureOf({ code, reason, response = "" }: AttemptReport): string {
  const oneLine = responseText(response).replace(/\s*\n\s*/g, " ");
  const detail = shorten(printable(oneLine), RESPONSE_LENGTH);
  const cause = reason === undefined || reason === "status" ? detail : reasonText(reason, detail);
  return `${code ?? ""} ${cause}`.trim() || "failed";
}

function letterRows({ attempts, deadLetter }: DeliveryReport, { started }: Clock): Row[] {
  const wasTried = (call: string | undefined): boolean =>
    call !== undefined && attempts.some((each) => each.call === call && each.number > 0);
  const withoutCall = attempts
    .filter(({ number, call, deadLetter }) => number === 0 && !(deadLetter && wasTried(call)))
    .map((record): Row => {
      const cause = bad(failureOf({ ...record, code: undefined }));
      const call = record.call === undefined ? "" : `${printable(record.call)}: `;
      const time = exactTime(record.time, started);
      return ["given up", `${time}  ${call}${cause}${ownLetterText(record)}`];
    });
  if (deadLetter === undefined) return withoutCall;
  const { id, state } = deadLetter;
  return [...withoutCall, ["became", `dead letter ${printable(id)}${LETTER_STATES[state]}`]];
}

function pastWaitRows({ state, schedule }: DeliveryReport, { started }: Clock): Row[] {
  if (schedule === undefined || state === "scheduled") return [];
  const due = exactTime(schedule.due, started);
  const awaited = awaitedText(schedule);
  return [["scheduled", awaited ? `for ${awaited}, until ${due} at most` : `for ${due}`]];
}

function scheduledRows({ schedule, isPaused }: DeliveryReport, { started, now }: Clock): Row[] {
  if (schedule === undefined) return [];
  const awaited = awaitedText(schedule);
  const due = dueText(schedule.due, now, started) + (isPaused ? warn(", but it is paused") : "");
  if (awaited === undefined) return [["goes on", due]];
  return [
    ["waits", `for ${awaited}`],
    ["times out", due],
  ];
}

function waitRows(delivery: DeliveryReport, clock: Clock): Row[] {
  if (delivery.state === "scheduled") return scheduledRows(delivery, clock);
  const wait = waitOf(delivery, clock);
  return wait === undefined ? [] : [["waits", warn(wait)]];
}

function waitOf(delivery: DeliveryReport, { started, now }: Clock): string | undefined {
  const { state, isPaused, retry, stored } = delivery;
  if (state !== "waiting" && state !== "inProgress" && state !== "retrying") return undefined;
  const soFar = `${age(stored, Date.parse(now))} so far`;
  if (isPaused) return `for a pause to end, ${soFar}`;
  if (retry) return `for attempt ${retry.attempts + 1} ${dueText(retry.nextAttempt, now, started)}`;
  if (state === "retrying") return "for its next attempt";
  return state === "waiting" ? `for its turn, ${soFar}` : "for a call to end";
}
