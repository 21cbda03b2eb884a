import { align } from "../../terminal/table.ts";
import { widthOf } from "../../terminal/width.ts";

export type Advice = readonly [purpose: string, command: string];

/** Commands to run next, after an empty line. A command is never broken, so it can be pasted. */
export function adviceLines(advice: readonly Advice[], width: number): string[] {
  if (advice.length === 0) return [];
  const lines = align(advice);
  const fits = lines.every((line) => widthOf(line) <= width);
  return ["", ...(fits ? lines : advice.map((row) => row.join("\n  ")))];
}
