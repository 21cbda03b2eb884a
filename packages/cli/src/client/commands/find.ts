import type { Finding } from "@millrace/api";
import type { FieldTest } from "@millrace/events";
import { printable, shorten } from "@millrace/model/text";
import { qualifiedName, readTarget } from "@millrace/operations";
import { type OutputFormat, print, printListAs } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { bad, warn } from "../../terminal/style.ts";
import { tableWithin } from "../../terminal/table.ts";
import { columnsOf, tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import type { StepFlags } from "../flags.ts";
import { stepOf, stubText } from "../output/dead-letter-text.ts";
import { retryText } from "../output/retry-text.ts";
import { scheduleText } from "../output/schedule-text.ts";
import { hintAtData } from "../output/where-hint.ts";

export interface FindFlags extends StepFlags {
  readonly where: readonly FieldTest[];
  readonly output?: OutputFormat;
}

const MAX_ROWS = 1_000;

const STATES = {
  waiting: "waiting",
  inProgress: "waiting, in a call or due for a retry",
  uncertain: "waiting or done",
} as const;

const UNCERTAIN =
  '"waiting or done": a replica stopped while it held some of these, and JetStream does not say ' +
  "which. Once they have been handed out again, `find` can tell.";

export async function find(words: readonly string[], flags: FindFlags): Promise<void> {
  const name = readTarget(words, flags);
  const query = { ...name, step: flags.step, where: flags.where };
  const { output } = flags;
  const client = clientOf(flags);
  if (output) {
    return withProgress("Searching", (onProgress) => {
      // In one terminal, progress would land in the middle of the list.
      const findings = client.find(query, process.stdout.isTTY ? undefined : onProgress);
      return printListAs(output, findings, (each) => JSON.stringify(each));
    });
  }

  const shown: Finding[] = [];
  let total = 0;
  await withProgress("Searching", async (onProgress) => {
    for await (const finding of client.find(query, onProgress)) {
      if (++total <= MAX_ROWS) shown.push(finding);
    }
  });
  if (total === 0) {
    const place = printable(qualifiedName(name) + (flags.step ? ` at step ${flags.step}` : ""));
    tellWrapped(
      `No such event waits or is dead in ${place}. \`millrace history\` also searches delivered events.`,
    );
    return hintAtData(flags.where);
  }
  const withSubject = shown.some(({ subject }) => subject !== undefined);
  const heads = ["EVENT", "TYPE", ...(withSubject ? ["SUBJECT"] : []), "AT", "STATE"];
  const rows = shown.map((finding) => rowOf(finding, withSubject));
  print(tableWithin(columnsOf(process.stdout), heads, rows));
  if (shown.some(({ state }) => state === "uncertain")) tellWrapped(UNCERTAIN);
  if (total > MAX_ROWS)
    tellWrapped(`These are the first ${MAX_ROWS} of ${total}; -o json shows all.`);
}

function rowOf(finding: Finding, withSubject: boolean): string[] {
  const { id, type, subject = "-" } = finding;
  return [
    shorten(printable(id), 128),
    shorten(printable(type), 40),
    ...(withSubject ? [shorten(printable(subject), 40)] : []),
    stepOf(finding),
    stateOf(finding),
  ];
}

/** A retry or a wait follows the state rather than having a column, so that scripts can rely on the columns. */
function stateOf({ state, deadLetter, retry, schedule }: Finding): string {
  const now = new Date().toISOString();
  if (state === "dead") return bad(deadLetter ? stubText(deadLetter) : state);
  if (state === "scheduled") return state + (schedule ? ` (${scheduleText(schedule, now)})` : "");
  return warn(STATES[state]) + (retry ? ` (${retryText(retry, now)})` : "");
}
