import type { RunSummary } from "@millrace/api";
import { displayName } from "@millrace/model";
import { age, printable, shorten } from "@millrace/model/text";
import { align, tableWithin } from "../../../terminal/table.ts";
import { widthOf } from "../../../terminal/width.ts";
import { runStateText } from "./run-state.ts";

/** An event's attributes are cut to the first of these lengths with which the table fits. */
const LENGTHS = [40, 24, 16, 12];
const [LONGEST = 0] = LENGTHS;

export function runTable(
  runs: readonly RunSummary[],
  withNamespace: boolean,
  width: number,
): string {
  const events = runs.map(
    ({ eventJson }) => JSON.parse(eventJson) as { id?: string; type?: string; subject?: string },
  );
  const withSubject = events.some(({ subject }) => subject !== undefined);
  const heads = [
    "RUN",
    "AGE",
    "STATE",
    ...(withNamespace ? ["NAMESPACE"] : []),
    "ENTERED",
    "EVENT",
    "TYPE",
    ...(withSubject ? ["SUBJECT"] : []),
  ];
  const rowsAt = (length: number): string[][] =>
    runs.map(({ run, started, state, entry }, index) => {
      const { id = "-", type = "-", subject = "-" } = events[index] ?? {};
      const attributes = [id, type, ...(withSubject ? [subject] : [])];
      return [
        printable(run),
        age(started),
        runStateText(state),
        ...(withNamespace ? [entry.namespace] : []),
        displayName(entry),
        ...attributes.map((value) => shorten(printable(value), length)),
      ];
    });

  const fits = (length: number): boolean =>
    align([heads, ...rowsAt(length)]).every((line) => widthOf(line) <= width);
  return tableWithin(width, heads, rowsAt(LENGTHS.find(fits) ?? LONGEST));
}
