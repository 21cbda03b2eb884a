import type { Finding } from "@millrace/api";
import type { FieldTest } from "@millrace/events";
import { type OutputFormat, print, printListAs, tell } from "../terminal/output.ts";
import { withProgress } from "../terminal/progress.ts";
import { bad, warn } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { printable, shorten } from "../terminal/text.ts";
import { stepOf, stubText } from "./letter-text.ts";
import { clientOf, located, readTarget, type StepFlags } from "./target.ts";

export interface FindFlags extends StepFlags {
  readonly where: readonly FieldTest[];
  readonly output?: OutputFormat;
}

const STATES = {
  waiting: "waiting",
  inProgress: "waiting, in a call or due for a retry",
  uncertain: "waiting or done",
} as const;

const UNCERTAIN =
  '"waiting or done": it was handed out there, but the Channel has other readers, and JetStream ' +
  "does not say which of them still needs it.";

export async function find(words: readonly string[], flags: FindFlags): Promise<void> {
  const name = readTarget(words, flags);
  const query = { ...name, step: flags.step, where: flags.where };
  const findings: Finding[] = [];
  await withProgress("Searching", async (onProgress) => {
    for await (const finding of clientOf(flags).find(query, onProgress)) findings.push(finding);
  });

  if (flags.output) return printListAs(flags.output, findings, (each) => JSON.stringify(each));
  if (findings.length === 0) {
    const place = printable(located(name) + (flags.step ? ` at step ${flags.step}` : ""));
    return tell(`No such event waits or is dead in ${place}. Delivered events are not kept.`);
  }
  print(table(["EVENT", "TYPE", "AT", "STATE"], findings.map(rowOf)));
  if (findings.some(({ state }) => state === "uncertain")) tell(UNCERTAIN);
}

function rowOf(finding: Finding): string[] {
  const { id, type, state, deadLetter } = finding;
  return [
    shorten(printable(id), 128),
    shorten(printable(type), 40),
    stepOf(finding),
    state === "dead" ? bad(deadLetter ? stubText(deadLetter) : state) : warn(STATES[state]),
  ];
}
