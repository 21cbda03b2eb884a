/* The commands that change what becomes of waiting events. */

import type { WaitingCommand, WaitingResult } from "@millrace/api";
import { count, printable } from "@millrace/model/text";
import { readTarget, targetArgs, UsageError, UserError } from "@millrace/operations";
import { print, printAs } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import type { ChangeFlags, StepFlags } from "../flags.ts";
import { leftText } from "../output/history/left-text.ts";
import { hintAtData } from "../output/where-hint.ts";

export interface WaitingFlags extends StepFlags, ChangeFlags {}

const WORDING = {
  retry: { participle: "made due", candidate: "waits for a retry or is scheduled" },
  cancel: { participle: "cancelled", candidate: "waits" },
} as const;

export async function retry(words: readonly string[], flags: WaitingFlags): Promise<void> {
  const command = commandOf(words, flags);
  const result = await withProgress(flags.dryRun ? "Counting" : "Retrying", (onProgress) =>
    clientOf(flags).retry(command, onProgress),
  );
  await report("retry", result, flags);
}

export async function cancel(words: readonly string[], flags: WaitingFlags): Promise<void> {
  const command = commandOf(words, flags);
  if (flags.where === undefined && flags.run === undefined) {
    throw new UsageError("say which events to cancel: --where or --run");
  }
  const result = await withProgress(flags.dryRun ? "Counting" : "Cancelling", (onProgress) =>
    clientOf(flags).cancel(command, onProgress),
  );
  await report("cancel", result, flags);
  if (result.done > 0 && !flags.dryRun && !flags.output) {
    const list = `millrace dead list ${targetArgs(command)} --reason cancelled`;
    tellWrapped(`Each is now a dead letter, which can be replayed: \`${list}\``);
  }
}

function commandOf(words: readonly string[], flags: WaitingFlags): WaitingCommand {
  const { step, where = [], run, dryRun } = flags;
  return { ...readTarget(words, flags), step, where, run, dryRun };
}

async function report(
  verb: keyof typeof WORDING,
  { done, left }: WaitingResult,
  flags: WaitingFlags,
): Promise<void> {
  const { participle, candidate } = WORDING[verb];
  const { run, output, dryRun = false } = flags;
  const isNoMatch = done === 0 && left.length === 0;
  if (isNoMatch && run !== undefined) {
    const id = printable(run);
    throw new UserError(
      `no matching event of run ${id} ${candidate} there; see \`millrace history --run ${id}\``,
    );
  }
  if (output) await printAs(output, { count: done, left, dryRun });
  else print(`${count(done, "event")} ${dryRun ? "would be " : ""}${participle}`);
  if (isNoMatch) hintAtData(flags.where);
  if (isNoMatch && flags.where) {
    tellWrapped(
      "--where tests each event as it waits now, and a step may have changed it or passed it on. " +
        "`millrace history` finds its run, and shows where that waits.",
    );
  }
  if (left.length > 0) throw new UserError(leftText(left, participle));
}
