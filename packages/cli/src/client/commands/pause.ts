import { displayName, type ResourceName } from "@millrace/model";
import { printable } from "@millrace/model/text";
import { readTarget, targetArgs, UsageError } from "@millrace/operations";
import { HELD_BY_RESTORE } from "../../backup-text.ts";
import { print, tell } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";

export interface PauseFlags extends ClientFlags {
  readonly step?: string;
}

export interface ResumeFlags extends PauseFlags {
  readonly all?: boolean;
}

export async function resume(words: readonly string[], flags: ResumeFlags): Promise<void> {
  if (words.length > 0 === (flags.all === true)) {
    throw new UsageError("give either what to resume, as in sequence/orders, or --all");
  }
  if (!flags.all) return setPaused(false, words, flags);
  const { changed, stillPaused } = await clientOf(flags).resumeAll();
  print(changed ? "Deliveries resumed." : "No restore is holding deliveries.");
  tellStillPaused(stillPaused);
}

export async function setPaused(
  paused: boolean,
  words: readonly string[],
  flags: PauseFlags,
): Promise<void> {
  const name = readTarget(words, flags);
  const { step } = flags;
  const result = await clientOf(flags).setPaused({ ...name, step, paused });
  const { changed, stillPaused, isHeldByRestore } = result;

  const what = displayName(name) + (step === undefined ? "" : ` step ${printable(step)}`);
  if (paused) print(`${what} ${changed ? "paused" : "is paused already"}; its events wait`);
  else print(`${what} ${changed ? "resumed" : "is not paused"}`);
  tellStillPaused(stillPaused);
  if (isHeldByRestore && !paused) tell(HELD_BY_RESTORE);
}

function tellStillPaused(names: readonly ResourceName[]): void {
  for (const other of names) {
    tell(`${displayName(other)} was paused on its own: millrace resume ${targetArgs(other)}`);
  }
}
