import type { EraseCommand, EraseResult } from "@millrace/api";
import { count, printable } from "@millrace/model/text";
import { readScope, UsageError, UserError } from "@millrace/operations";
import { canAsk, confirm } from "../../terminal/confirm.ts";
import { print, printAs } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import type { ChangeFlags, ListingFlags } from "../flags.ts";
import { fullTime } from "../output/time-text.ts";
import { hintAtData } from "../output/where-hint.ts";

export interface EraseFlags extends ListingFlags, ChangeFlags {
  readonly yes?: boolean;
}

export async function erase(flags: EraseFlags): Promise<void> {
  const { where = [], run, dryRun = false, yes = false } = flags;
  if (where.length === 0 && run === undefined) {
    throw new UsageError("say which runs to erase: --where or --run");
  }
  // An id names one run in the whole installation.
  const { namespace } = run === undefined ? readScope([], flags) : {};
  const command = { namespace, where, run };
  const result = await (dryRun || yes
    ? request({ ...command, dryRun }, flags)
    : eraseIfConfirmed(command, flags));
  await report(result, command, flags);
}

function request(command: EraseCommand, flags: EraseFlags): Promise<EraseResult> {
  return withProgress(command.dryRun ? "Counting" : "Erasing", (onProgress) =>
    clientOf(flags).erase(command, onProgress),
  );
}

async function eraseIfConfirmed(command: EraseCommand, flags: EraseFlags): Promise<EraseResult> {
  if (!canAsk()) {
    throw new UsageError(
      "erasing cannot be undone, and there is no terminal to ask on; count with --dry-run, then add --yes",
    );
  }
  const found = await request({ ...command, dryRun: true }, flags);
  if (isNothing(found)) return found;
  tellWrapped(countsText(found, "would be erased"));
  if (await confirm("This cannot be undone. Erase?")) return request(command, flags);
  throw new UserError("nothing was erased");
}

async function report(
  result: EraseResult,
  command: EraseCommand,
  flags: EraseFlags,
): Promise<void> {
  const { runs, events, deadLetters, keptSince } = result;
  const { run, where, namespace } = command;
  const { output, dryRun = false } = flags;
  if (isNothing(result) && run !== undefined) {
    const narrowed = where.length > 0 ? " that matches" : "";
    throw new UserError(`there is no run ${printable(run)}${narrowed}; see \`millrace history\``);
  }
  if (output) await printAs(output, { runs, events, deadLetters, keptSince, dryRun });
  else print(countsText(result, dryRun ? "would be erased" : "erased"));
  if (keptSince !== undefined) {
    tellWrapped(
      `warning: events that left history before ${fullTime(keptSince)} cannot be searched; ` +
        "their bytes stay in a file of NATS until the other events in it have gone too",
    );
  }
  if (!isNothing(result)) return;
  hintAtData(where);
  if (namespace) tellWrapped(`Only the namespace ${namespace} was searched; -A searches all.`);
}

function isNothing({ runs, events, deadLetters }: EraseResult): boolean {
  return runs + events + deadLetters === 0;
}

function countsText({ runs, events, deadLetters }: EraseResult, predicate: string): string {
  const parts = `${count(events, "stored event")} and ${count(deadLetters, "dead letter")}`;
  return `${count(runs, "run")} ${predicate}: ${parts}`;
}
