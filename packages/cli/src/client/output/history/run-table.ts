import type { RunSummary } from "@millrace/api";
import { displayName } from "@millrace/model";
import { age, printable, shorten } from "@millrace/model/text";
import { align, table } from "../../../terminal/table.ts";
import { widthOf } from "../../../terminal/width.ts";
import { runStateText } from "./run-state.ts";

const ATTRIBUTE_HEADS = { id: "EVENT", type: "TYPE", subject: "SUBJECT" } as const;
type Attribute = keyof typeof ATTRIBUTE_HEADS;

/** Which of an event's attributes are shown, and the length to which each is cut. */
interface Layout {
  readonly attributes: readonly Attribute[];
  readonly length: number;
}

const LENGTHS = [128, 40, 24, 16, 12];

/** A narrow terminal gets shorter attributes, and then fewer. A run's id is never cut. */
export function runTable(
  runs: readonly RunSummary[],
  withNamespace: boolean,
  width: number,
): string {
  const events = runs.map(
    ({ eventJson }) => JSON.parse(eventJson) as Partial<Record<Attribute, string>>,
  );
  const headsOf = ({ attributes }: Layout): string[] => [
    "RUN",
    "AGE",
    "STATE",
    ...(withNamespace ? ["NAMESPACE"] : []),
    "ENTERED",
    ...attributes.map((name) => ATTRIBUTE_HEADS[name]),
  ];
  const rowsOf = ({ attributes, length }: Layout): string[][] =>
    runs.map(({ run, started, state, entry }, index) => [
      printable(run),
      age(started),
      runStateText(state),
      ...(withNamespace ? [entry.namespace] : []),
      displayName(entry),
      ...attributes.map((name) => shorten(printable(events[index]?.[name] ?? "-"), length)),
    ]);
  const fits = (layout: Layout): boolean =>
    align([headsOf(layout), ...rowsOf(layout)]).every((line) => widthOf(line) <= width);

  const withSubject = events.some(({ subject }) => subject !== undefined);
  const layout = layoutsFor(withSubject).reduce((best, next) => (fits(best) ? best : next));
  return table(headsOf(layout), rowsOf(layout));
}

/** The fullest first. The attribute that stays to the end is the one that a person knows best. */
function layoutsFor(withSubject: boolean): Layout[] {
  const choices: Attribute[][] = withSubject
    ? [["id", "type", "subject"], ["id", "subject"], ["subject"]]
    : [["id", "type"], ["id"]];
  return choices.flatMap((attributes) => LENGTHS.map((length) => ({ attributes, length })));
}
