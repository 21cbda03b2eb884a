import { tell } from "./output.ts";
import { widthOf } from "./style.ts";

/**
 * With the spaces before it. A command counts as one word, so that it can still be pasted. A comma
 * ends one, since a response in JSON may have no spaces.
 */
const WORD = / *(?:`[^`]*`\S*|millrace (?:resume|dead|serve) .*|[^\s,]*,|\S+)/g;
// oxlint-disable-next-line no-control-regex -- colours start with an escape
const COLOUR = /\u001b\[\d+m/g;
const PLAIN = "\u001b[0m";

/** Only a terminal has a width: a program that reads the output gets whole lines. */
export function columnsOf(stream: NodeJS.WriteStream): number {
  return (stream.isTTY && stream.columns) || Number.POSITIVE_INFINITY;
}

/** `lead` and `text`, broken between the words of `text`. Further lines start with `hang`. */
export function wrap(lead: string, text: string, hang: string, width: number): string[] {
  if (widthOf(lead + text) <= width) return [lead + text];
  const [first = "", ...words] = text.match(WORD) ?? [];
  const lines: string[] = [];
  let line = lead + first;
  let colours = first.match(COLOUR)?.join("") ?? "";
  for (const word of words) {
    if (widthOf(line + word) <= width) {
      line += word;
    } else {
      // A colour is taken up again after `hang`, which has its own.
      lines.push(colours ? line + PLAIN : line);
      line = hang + colours + word.trimStart();
    }
    colours += word.match(COLOUR)?.join("") ?? "";
  }
  return [...lines, line];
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
