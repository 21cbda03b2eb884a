import { displayName } from "@millrace/model";
import { printable } from "@millrace/model/text";
import { readTarget, targetArgs } from "@millrace/operations";
import { print, tell } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";

export interface PauseFlags extends ClientFlags {
  readonly step?: string;
}

export async function setPaused(
  paused: boolean,
  words: readonly string[],
  flags: PauseFlags,
): Promise<void> {
  const name = readTarget(words, flags);
  const { step } = flags;
  const { changed, stillPaused } = await clientOf(flags).setPaused({ ...name, step, paused });

  const what = displayName(name) + (step === undefined ? "" : ` step ${printable(step)}`);
  if (paused) print(`${what} ${changed ? "paused" : "is paused already"}; its events wait`);
  else print(`${what} ${changed ? "resumed" : "is not paused"}`);
  for (const other of stillPaused) {
    tell(`${displayName(other)} was paused on its own: millrace resume ${targetArgs(other)}`);
  }
}
