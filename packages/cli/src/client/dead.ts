import { type DeadLetter, type LetterSelection, type LetterTally } from "@millrace/api";
import { print, printJsonAs, tell } from "../terminal/output.ts";
import { count, printable } from "../terminal/text.ts";
import { UsageError, UserError } from "../user-error.ts";
import { lettersJson, letterTable, letterText } from "./letter-text.ts";
import { clientOf, type ListingFlags, located, readScope } from "./target.ts";

export interface DeadFlags extends ListingFlags {
  readonly id?: readonly string[];
  readonly limit?: number;
  readonly all?: boolean;
  readonly dryRun?: boolean;
}

const LIMIT_FOR_PEOPLE = 50;
const LIMIT_FOR_PROGRAMS = 1_000;

export async function list(words: readonly string[], flags: DeadFlags): Promise<void> {
  const usual = flags.output ? LIMIT_FOR_PROGRAMS : LIMIT_FOR_PEOPLE;
  const { letters, total } = await fetchLetters(words, flags, usual);
  if (flags.output) await printJsonAs(flags.output, lettersJson(letters));
  else if (letters.length > 0) print(letterTable(letters, flags.allNamespaces ?? false));
  else tell("No dead letters.");
  if (total === 0) await noteIfMissing(words, flags);

  if (!isNarrowed(flags) && letters.length === usual && total > usual) {
    tell(`These are the newest ${usual} of ${total}; --limit or --all shows more.`);
  }
}

export async function show(words: readonly string[], flags: DeadFlags): Promise<void> {
  const { letters } = await fetchLetters(words, flags, 1);
  if (letters.length === 0) throw new UserError("there is no such dead letter");
  if (flags.output) await printJsonAs(flags.output, lettersJson(letters));
  else print(letters.map(letterText).join("\n\n"));
}

export async function replay(words: readonly string[], flags: DeadFlags): Promise<void> {
  const command = { ...deliberate("replay", words, flags), dryRun: flags.dryRun };
  const tally = await clientOf(flags).replayDeadLetters(command);
  report(tally, "replayed", flags);
  if (tally.done === 0) await noteIfMissing(words, flags);
}

export async function purge(words: readonly string[], flags: DeadFlags): Promise<void> {
  const command = { ...deliberate("purge", words, flags), dryRun: flags.dryRun };
  report(await clientOf(flags).purgeDeadLetters(command), "purged", flags);
}

/** Letters outlive their flow, so its absence is no error. But a typing slip must not look healthy. */
async function noteIfMissing(words: readonly string[], flags: DeadFlags): Promise<void> {
  const { kind, namespace, name } = readScope(words, flags);
  if (kind === undefined || namespace === undefined || name === undefined) return;
  const target = { kind, namespace, name };
  if (!(await clientOf(flags).get(target)))
    tell(`warning: ${printable(located(target))} does not exist`);
}

function isNarrowed({ id, limit, all }: DeadFlags): boolean {
  return id !== undefined || limit !== undefined || all === true;
}

function selectionOf(words: readonly string[], flags: DeadFlags): LetterSelection {
  if (/^\d+$/.test(words.join()))
    throw new UsageError(`name a dead letter with --id ${words.join()}`);
  // An id names one letter in the whole installation.
  const isByIdAlone = flags.id !== undefined && words.length === 0;
  return { ...(isByIdAlone ? {} : readScope(words, flags)), ids: flags.id, limit: flags.limit };
}

function deliberate(verb: string, words: readonly string[], flags: DeadFlags): LetterSelection {
  if (isNarrowed(flags)) return selectionOf(words, flags);
  throw new UsageError(`say which dead letters to ${verb}: --id, --limit or --all`);
}

async function fetchLetters(
  words: readonly string[],
  flags: DeadFlags,
  usualLimit: number,
): Promise<{ letters: DeadLetter[]; total: number }> {
  const selection = {
    ...selectionOf(words, flags),
    ...(!isNarrowed(flags) && { limit: usualLimit }),
  };
  const letters: DeadLetter[] = [];
  const client = clientOf(flags);
  const { total } = await client.listDeadLetters(selection, (letter) => letters.push(letter));
  return { letters: letters.sort((a, b) => Number(a.id) - Number(b.id)), total };
}

function report({ done, left }: LetterTally, participle: string, flags: DeadFlags): void {
  if (flags.id && done === 0 && left.length === 0) {
    throw new UserError(
      `there is no dead letter ${flags.id.join(" or ")}; see \`millrace dead list\``,
    );
  }
  print(`${count(done, "dead letter")} ${flags.dryRun ? "would be " : ""}${participle}`);
  if (left.length === 0) return;
  const causes = left.map(
    (each) => `${count(each.count, "dead letter")} kept: ${printable(each.cause)}`,
  );
  throw new UserError(causes.join("\n"));
}
