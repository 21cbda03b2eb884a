/* oxlint-disable no-control-regex -- the marks below are control characters, as colours are */
import { tell } from "./output.ts";
import { breakLines, widthOf } from "./width.ts";

// `wrap-ansi` breaks at every space and nowhere else, so the text is marked up before it goes there.
// Users' text cannot hold a control character, since `printable` has escaped it.
const KEEP_START = "\u0002";
const KEEP_END = "\u0003";
/** A break with no space of its own. */
const SOFT_BREAK = "\u0001 ";
/** Stands for a space that must stay. Unicode reserves it for a program's internal use. */
const HARD_SPACE = "\ufdd0";

/** The indent, a span from {@link keepTogether}, or a command in backticks. */
const UNBREAKABLE = /^(?:\u001b\[\d+m)* +|\u0002[^\u0003]*\u0003|`[^`]*`/g;
/** A line may also break after a comma, since a response in JSON may have no spaces. */
const UNBREAKABLE_OR_COMMA = new RegExp(`${UNBREAKABLE.source}|,(?=\\S)`, "g");

/** Only a terminal has a width: a program that reads the output gets whole lines. */
export function columnsOf(stream: NodeJS.WriteStream): number {
  return (stream.isTTY && stream.columns) || Number.POSITIVE_INFINITY;
}

/** Marks a command that must stay on one line to be pasted. {@link wrap} removes the marks. */
export function keepTogether(command: string): string {
  return KEEP_START + command + KEEP_END;
}

/** `lead` and `text`, broken between the words of `text`. Further lines start with `hang`. */
export function wrap(lead: string, text: string, hang: string, width: number): string[] {
  const whole = lead + withoutMarks(text);
  if (width === Number.POSITIVE_INFINITY || widthOf(whole) <= width) return [whole];

  const marked = text.replace(UNBREAKABLE_OR_COMMA, (match) =>
    match === "," ? match + SOFT_BREAK : match.replaceAll(" ", HARD_SPACE),
  );
  // `wrap-ansi` takes one width, but the first line may have more room than the others.
  const [first = "", ...overflow] = breakLines(marked, width - widthOf(lead));
  const hasSameRoom = overflow.length === 0 || widthOf(lead) === widthOf(hang);
  const rest = hasSameRoom ? overflow : breakLines(overflow.join(" "), width - widthOf(hang));
  return [lead + first, ...rest.map((line) => hang + line)].map((line) =>
    withoutMarks(line).replaceAll(HARD_SPACE, " "),
  );
}

function withoutMarks(text: string): string {
  return text.replace(/\u0001 ?|[\u0002\u0003]/g, "");
}

/** Each line of `text`, with what does not fit indented under it. */
export function wrapLines(text: string, width: number): string {
  const hangOf = (line: string): string => " ".repeat(line.length - line.trimStart().length + 2);
  return text
    .split("\n")
    .flatMap((line) => wrap("", line, hangOf(line), width))
    .join("\n");
}

export function tellWrapped(text: string): void {
  tell(wrapLines(text, columnsOf(process.stderr)));
}
