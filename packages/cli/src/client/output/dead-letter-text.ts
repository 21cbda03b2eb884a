import type { DeadLetter, LetterStub, Place } from "@millrace/api";
import { fromJson, NO_LIMITS, withAttributes } from "@millrace/events";
import { displayName, responseText } from "@millrace/model";
import { age, count, printable, shorten } from "@millrace/model/text";
import { bold, dim } from "../../terminal/style.ts";
import { align, table } from "../../terminal/table.ts";
import { truncate } from "../../terminal/width.ts";
import { columnsOf } from "../../terminal/wrap.ts";
import { adviceLines } from "./advice-text.ts";
import { eventLines } from "./event-text.ts";
import { adviceOnLetter, UNDO_STATES, undoMark } from "./undo-text.ts";

const WIDE = 140;
/** This follows the cause rather than having a column, so that scripts can rely on the columns. */
const TAKEN_MARK = " (taken by sink)";

function failureCause({ reason, code, response }: DeadLetter): string {
  const detail = printable(responseText(response));
  if (reason !== "status") return reasonText(reason, detail || String(code));
  return `${code} ${detail}`.trim();
}

/** In a step that makes several calls, the cause begins with the one that failed. */
export function causeWithCall(letter: DeadLetter): string {
  const call = letter.call === undefined ? "" : `${printable(letter.call)}: `;
  return call + failureCause({ ...letter, response: withoutNote(letter) });
}

/** The response of a letter with an unknown outcome ends in a line that says so, as its mark does. */
function withoutNote({ response, undo }: DeadLetter): string {
  return undo === "unknown" ? response.replace(/\n\(nothing was undone[^\n]*\)$/, "") : response;
}

/** Such as `timeout: no answer in 5s`. A cancellation's detail has its reason in it already. */
export function reasonText(reason: string, detail: string): string {
  if (reason === "cancelled" && detail.startsWith(reason)) return detail;
  return detail ? `${reason}: ${detail}` : reason;
}

export function placeOf({ flow, step, kind, subscription }: Place): string {
  return printable(
    flow && step ? `${flow} step ${step}` : displayName({ kind, name: subscription }),
  );
}

/** Names only the step, for output in which the user has already named the flow. */
export function stepOf(place: Place): string {
  return place.step === undefined ? placeOf(place) : `step ${printable(place.step)}`;
}

export function stubText({ id, reason, code, undo }: LetterStub): string {
  return `dead letter ${id} (${reason === "status" ? code : reason})${undoMark({ undo })}`;
}

/** `isOfOne` is set if the user has named one flow, whose name is then left out of the rows. */
export function letterTable(
  letters: readonly DeadLetter[],
  withNamespace: boolean,
  isOfOne = false,
): string {
  const events = letters.map(
    ({ eventJson }) => JSON.parse(eventJson) as { id: string; subject?: string },
  );
  const withSubject = events.some(({ subject }) => subject !== undefined);
  const heads = ["NAMESPACE", "ID", "AGE", "FAILED AT", "EVENT", "SUBJECT", "TRIES", "CAUSE"];
  const hidden = [...(withNamespace ? [] : ["NAMESPACE"]), ...(withSubject ? [] : ["SUBJECT"])];
  const shown = (cells: readonly string[]): string[] =>
    cells.filter((_cell, column) => !hidden.includes(heads[column] ?? ""));
  const width = columnsOf(process.stdout);
  const narrowLength = withSubject ? 10 : 14;
  const rows = letters.map((letter, index) => {
    const { id = "", subject = "-" } = events[index] ?? {};
    return shown([
      printable(letter.namespace),
      letter.id,
      age(letter.time),
      isOfOne ? stepOf(letter) : placeOf(letter),
      shorten(printable(id), width < WIDE ? narrowLength : 36),
      shorten(printable(subject), width < WIDE ? 14 : 36),
      String(letter.attempts),
      shorten(causeWithCall(letter), 80),
    ]);
  });
  // The cause comes last, so it is what a narrow terminal cuts.
  const [head = "", ...lines] = table(shown(heads), rows).split("\n");
  const marked = lines.map((line, index) => {
    const { undo, takenBySink } = letters[index] ?? {};
    const mark = undoMark({ undo }) + (takenBySink ? TAKEN_MARK : "");
    return truncate(line, width - mark.length) + mark;
  });
  return [head, ...marked].join("\n");
}

function attemptsText({ attempts }: DeadLetter): string {
  return attempts === 0 ? "with no call made" : `after ${count(attempts, "attempt")}`;
}

export function letterText(letter: DeadLetter): string {
  const [firstLine = "", ...moreLines] = letter.response.trim().split(/\r?\n/);
  const facts = align([
    [dim("failed at"), placeOf(letter)],
    ...(letter.call === undefined ? [] : [[dim("call"), printable(letter.call)]]),
    [dim("time"), printable(`${letter.time}, ${attemptsText(letter)}`)],
    [dim("destination"), printable(letter.destination)],
    [dim("cause"), failureCause({ ...letter, response: firstLine })],
    ...moreLines.map((line) => ["", printable(line)]),
    ...(letter.undo === undefined ? [] : [[dim("undo"), UNDO_STATES[letter.undo]]]),
    [dim("sink"), letter.takenBySink ? "has taken it" : "none has taken it"],
    ...(letter.run === undefined ? [] : [[dim("run"), printable(letter.run)]]),
  ]);
  const reading = fromJson(Buffer.from(letter.eventJson), NO_LIMITS);
  const shownAbove = {
    knativeerrordest: undefined,
    knativeerrorcode: undefined,
    knativeerrordata: undefined,
  };
  const event =
    reading.kind === "event" ? eventLines(withAttributes(reading.event, shownAbove)) : [];
  const request = letter.request?.split(/\r?\n/).map(printable) ?? [];
  const indent = (line: string): string => `  ${line}`.trimEnd();
  return [
    bold(`Dead letter ${letter.id}`),
    ...facts.map(indent),
    ...(request.length > 0 ? [bold("Request"), ...request.map(indent)] : []),
    bold("Event"),
    ...event.map(indent),
    ...(letter.undo ? adviceLines(adviceOnLetter(letter), columnsOf(process.stdout)) : []),
  ].join("\n");
}
