import type { ResendCommand, ResendResult } from "@millrace/api";
import { count, printable } from "@millrace/model/text";
import { readTarget, UsageError, UserError } from "@millrace/operations";
import { withInterruptNote } from "../../terminal/interrupt.ts";
import { print, printAs } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import { type ChangeFlags, checkPeriod, type PeriodFlags, type StepFlags } from "../flags.ts";
import { placeOf } from "../output/dead-letter-text.ts";
import { leftText } from "../output/history/left-text.ts";
import { tellReach } from "../output/history/reach-text.ts";
import { ResumeAdvice } from "../output/history/resume-advice.ts";
import { hintAtData } from "../output/where-hint.ts";

export interface ResendFlags extends StepFlags, ChangeFlags, PeriodFlags {
  readonly rate?: number;
  readonly resume?: string;
}

export async function resend(words: readonly string[], flags: ResendFlags): Promise<void> {
  const command = commandOf(words, flags);
  const advice = new ResumeAdvice(command, flags);
  const result = await withInterruptNote(
    () => advice.tellStopped(),
    () => follow(command, flags, advice),
  ).catch((error: unknown) => {
    advice.tellStopped();
    throw error;
  });

  const { done, sentBefore, left } = result;
  const isNoMatch = done === 0 && sentBefore === 0 && left.length === 0;
  tellReach(result);
  if (isNoMatch && flags.run !== undefined) throw noSuchDelivery(flags.run, result);
  await report(result, flags);
  if (isNoMatch) hintAtData(flags.where);
  if (left.length > 0) throw new UserError(leftText(left, "resent"));
}

function commandOf(words: readonly string[], flags: ResendFlags): ResendCommand {
  const { step, run, where, since, until, rate, dryRun, resume } = flags;
  const target = readTarget(words, flags);
  if ([run, where, since, until].every((filter) => filter === undefined)) {
    throw new UsageError("say which events to resend: --run, --where, --since or --until");
  }
  checkPeriod(flags);
  return { ...target, step, run, where, since, until, rate, dryRun, resume };
}

/** A killed process can print nothing, so a resend that proves long gives its advice early. */
function follow(
  command: ResendCommand,
  flags: ResendFlags,
  advice: ResumeAdvice,
): Promise<ResendResult> {
  return withProgress(flags.dryRun ? "Counting" : "Resending", (onProgress) =>
    clientOf(flags).resend(
      command,
      ({ token }) => {
        advice.start(token);
        if (flags.rate !== undefined) advice.tellInAdvance();
      },
      (progress) => {
        advice.tellInAdvance();
        onProgress(progress);
      },
    ),
  );
}

function noSuchDelivery(run: string, { to }: ResendResult): UserError {
  const id = printable(run);
  return new UserError(
    `run ${id} has no delivered event at ${placeOf(to)} that matches; see \`millrace history --run ${id}\``,
  );
}

async function report(result: ResendResult, flags: ResendFlags): Promise<void> {
  const { to, done, sentBefore, left, keptSince, off } = result;
  const { output, dryRun = false } = flags;
  if (output) return printAs(output, { count: done, sentBefore, left, dryRun, to, keptSince, off });
  print(`${count(done, "event")} ${dryRun ? "would be " : ""}resent to ${placeOf(to)}`);
  if (sentBefore > 0) tellWrapped(`${sentBefore} more had been sent before the interruption.`);
}
