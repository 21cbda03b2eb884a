import {
  type DeadLetter,
  type LetterCommandResult,
  type LetterSelection,
  replayWarning,
  undoWarnings,
} from "@millrace/api";
import type { FieldTest } from "@millrace/events";
import type { DeadReason } from "@millrace/model";
import { count, printable } from "@millrace/model/text";
import { qualifiedName, readScope, UsageError, UserError } from "@millrace/operations";
import { print, printAs, printListAs, tell } from "../../terminal/output.ts";
import { withProgress } from "../../terminal/progress.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import type { ListingFlags, StepFlags } from "../flags.ts";
import { letterTable, letterText } from "../output/dead-letter-text.ts";
import { jsonWithEvent } from "../output/event-text.ts";
import { hintAtData } from "../output/where-hint.ts";

export interface DeadFlags extends ListingFlags, StepFlags {
  readonly id?: readonly string[];
  readonly unroutable?: boolean;
  readonly where?: readonly FieldTest[];
  readonly reason?: readonly DeadReason[];
  readonly code?: readonly number[];
  readonly cause?: readonly string[];
  readonly since?: string;
  readonly limit?: number;
  readonly all?: boolean;
  readonly dryRun?: boolean;
  readonly data?: string;
}

const LIMIT_FOR_PEOPLE = 50;
const LIMIT_FOR_PROGRAMS = 1_000;

export async function list(words: readonly string[], flags: DeadFlags): Promise<void> {
  const defaultLimit = flags.output ? LIMIT_FOR_PROGRAMS : LIMIT_FOR_PEOPLE;
  // Asking for one extra letter shows whether the list is cut, without counting every match.
  const { letters, total } = await fetchLetters(words, flags, defaultLimit + 1);
  const isCut = !hasExplicitLimit(flags) && letters.length > defaultLimit;
  if (isCut) letters.shift();

  const isOfOne = readScope(words, flags).name !== undefined;
  if (flags.output) await printListAs(flags.output, letters, jsonWithEvent);
  else if (letters.length > 0) print(letterTable(letters, flags.allNamespaces ?? false, isOfOne));
  else tell(total > 0 ? `No match among ${count(total, "dead letter")}.` : "No dead letters.");
  if (!flags.output && letters.some(({ undo }) => undo !== undefined)) {
    tellWrapped("`millrace dead show --id ID` says what can be done with a marked letter.");
  }
  if (total === 0) await noteIfMissing(words, flags);
  else if (letters.length === 0) hintAtData(flags.where);

  if (isCut) {
    const whole = hasFilter(flags) ? "that match" : `of ${total}`;
    tell(`These are the newest ${defaultLimit} ${whole}; --limit or --all shows more.`);
  }
}

export async function show(words: readonly string[], flags: DeadFlags): Promise<void> {
  const { letters } = await fetchLetters(words, flags, 1);
  if (letters.length === 0) {
    hintAtData(flags.where);
    throw new UserError("there is no such dead letter");
  }
  if (flags.output) await printListAs(flags.output, letters, jsonWithEvent);
  else print(letters.map(letterText).join("\n\n"));
}

export async function replay(words: readonly string[], flags: DeadFlags): Promise<void> {
  refuseBareIds(words);
  const data = await editedData(flags);
  const command = { ...explicitSelection("replay", words, flags), dryRun: flags.dryRun, data };
  const result = await withProgress(flags.dryRun ? "Counting" : "Replaying", (onProgress) =>
    clientOf(flags).replayDeadLetters(command, onProgress),
  );
  const warning = replayWarning(result);
  if (warning !== undefined) tellWrapped(`warning: ${warning}`);
  await report(result, data === undefined ? "replayed" : "replayed with new data", flags);
  if (result.done === 0) await noteIfMissing(words, flags);
}

export async function undo(words: readonly string[], flags: DeadFlags): Promise<void> {
  const command = { ...explicitSelection("undo", words, flags), dryRun: flags.dryRun };
  const result = await withProgress(flags.dryRun ? "Counting" : "Undoing", (onProgress) =>
    clientOf(flags).undoDeadLetters(command, onProgress),
  );
  for (const warning of undoWarnings(result)) tellWrapped(`warning: ${warning}`);
  await report(result, "sent back for an undo", flags);
  if (result.done === 0) await noteIfMissing(words, flags);
  else if (!flags.dryRun && !flags.output) {
    tellWrapped("Once its run is undone, each comes back as a new dead letter, marked as undone.");
  }
}

export async function purge(words: readonly string[], flags: DeadFlags): Promise<void> {
  const command = { ...explicitSelection("purge", words, flags), dryRun: flags.dryRun };
  const result = await withProgress(flags.dryRun ? "Counting" : "Purging", (onProgress) =>
    clientOf(flags).purgeDeadLetters(command, onProgress),
  );
  await report(result, "purged", flags);
  if (result.done === 0) await noteIfMissing(words, flags);
}

async function editedData({ data, id }: DeadFlags): Promise<string | undefined> {
  if (data === undefined) return undefined;
  if (id?.length !== 1) throw new UsageError("--data edits one dead letter; name it with --id");
  const { readEditedData } = await import("../input/events.ts");
  return (await readEditedData(data))?.toString("base64");
}

/**
 * Dead letters outlive their flow, so a missing flow is not an error. It gets a warning, because a
 * mistyped name would otherwise look like a flow with no failures.
 */
async function noteIfMissing(words: readonly string[], flags: DeadFlags): Promise<void> {
  const { kind, namespace, name } = readScope(words, flags);
  if (kind === undefined || namespace === undefined || name === undefined) return;
  const target = { kind, namespace, name };
  if (!(await clientOf(flags).get(target)))
    tell(`warning: ${printable(qualifiedName(target))} does not exist`);
}

function hasFilter({ step, unroutable, where, reason, code, cause, since }: DeadFlags): boolean {
  return [step, unroutable, where, reason, code, cause, since].some(
    (filter) => filter !== undefined,
  );
}

function hasExplicitLimit({ id, limit, all }: DeadFlags): boolean {
  return id !== undefined || limit !== undefined || all === true;
}

function refuseBareIds(words: readonly string[]): void {
  const ids = words.join();
  if (/^\d+(?:,\d+)*$/.test(ids)) throw new UsageError(`name a dead letter with --id ${ids}`);
}

function selectionOf(words: readonly string[], flags: DeadFlags): LetterSelection {
  refuseBareIds(words);
  const { id: ids, step, unroutable, where, reason: reasons, code: codes, since, limit } = flags;
  // An id names one letter in the whole installation.
  const scope = ids !== undefined && words.length === 0 ? {} : readScope(words, flags);
  if (step !== undefined && (scope.name === undefined || scope.namespace === undefined)) {
    throw new UsageError("--step needs the name of one flow, such as sequence/orders");
  }
  return {
    ...scope,
    ids,
    step,
    unroutable,
    where,
    reasons,
    codes,
    causes: flags.cause,
    since,
    limit,
  };
}

function explicitSelection(
  verb: string,
  words: readonly string[],
  flags: DeadFlags,
): LetterSelection {
  refuseBareIds(words);
  if (hasExplicitLimit(flags) || hasFilter(flags)) return selectionOf(words, flags);
  throw new UsageError(
    `say which dead letters to ${verb}: --id, --step, --where, --reason, --code, --since, --limit or --all`,
  );
}

async function fetchLetters(
  words: readonly string[],
  flags: DeadFlags,
  defaultLimit: number,
): Promise<{ letters: DeadLetter[]; total: number }> {
  const selection = {
    ...selectionOf(words, flags),
    ...(!hasExplicitLimit(flags) && { limit: defaultLimit }),
  };
  const letters: DeadLetter[] = [];
  const { total } = await withProgress("Searching", (onProgress) =>
    clientOf(flags).listDeadLetters(selection, (letter) => letters.push(letter), onProgress),
  );
  return { letters: letters.sort((a, b) => Number(a.id) - Number(b.id)), total };
}

async function report(
  result: LetterCommandResult,
  participle: string,
  flags: DeadFlags,
): Promise<void> {
  const { done, takenBySink = 0, unknownOutcome, left } = result;
  const { output, dryRun = false } = flags;
  if (flags.id && done === 0 && left.length === 0) {
    const missing = flags.id.join(" or ") + (hasFilter(flags) ? " that matches" : "");
    throw new UserError(`there is no dead letter ${missing}; see \`millrace dead list\``);
  }
  if (output) {
    await printAs(output, { count: done, takenBySink, unknownOutcome, kept: left, dryRun });
  } else {
    print(`${count(done, "dead letter")} ${dryRun ? "would be " : ""}${participle}`);
    if (dryRun && takenBySink > 0) tell(`${takenBySink} of them already taken by a sink`);
  }
  if (done === 0 && left.length === 0) hintAtData(flags.where);
  if (left.length === 0) return;
  const causes = left.map(
    (each) => `${count(each.count, "dead letter")} kept: ${printable(each.cause)}`,
  );
  throw new UserError(causes.join("\n"));
}
