/** What sets `dead undo` apart from a replay, and what keeps the two from both taking one letter. */

import {
  readFailureInfo,
  readLetter,
  requestOfLetter,
  runOfLetter,
  type Store,
  type StoredLetter,
} from "@millrace/store";

export type Verb = "replay" | "undo";

const UNDONE =
  "their runs have been undone, so a replay would go on without the calls before it; " +
  "to run one again from its first step, use millrace resend --run";

/** Why the letter's state rules the verb out, if it does. */
export function problemWithVerb({ message }: StoredLetter, verb: Verb): string | undefined {
  const { undo } = readFailureInfo(message.headers);
  if (verb === "replay") return undo === "undone" ? UNDONE : undefined;
  if (undo === "undone") return "their runs have been undone already";
  if (undo === "failed") return "they are undos that failed; millrace dead replay tries them again";
  return undo ? undefined : "their runs have no finished call with an undo";
}

/** Whether both verbs could take the letter. */
export function isContested({ message }: StoredLetter): boolean {
  const { undo } = readFailureInfo(message.headers);
  return undo === "possible" || undo === "unknown";
}

/** Resolves to a cause if the other verb has taken the letter first. */
export async function claimLetter(
  { decisions }: Store,
  letter: StoredLetter,
  verb: Verb,
): Promise<string | undefined> {
  if (!isContested(letter)) return undefined;
  const { id, message } = letter;
  const { time } = readFailureInfo(message.headers);
  // The time tells this letter from one that had its id before a server lost writes.
  const winner = await decisions.decide(`letter ${id} ${time}`, verb);
  return winner === verb
    ? undefined
    : `millrace dead ${winner} took them first; repeat that if it broke off`;
}

/** The sealed progress with which the letter's step undoes its run. */
export function progressForUndo(
  { runs }: Store,
  { message }: StoredLetter,
): Uint8Array | undefined {
  const run = runOfLetter(message.headers);
  const progress = run === undefined ? undefined : runs.progressOf(run, message);
  if (run === undefined || progress === undefined) return undefined;

  const { reason, code, attempts, call, event } = readLetter(message);
  const attribute = (name: string): string => String(event.attributes.get(name) ?? "");
  const failure = {
    reason,
    code,
    attempts,
    call,
    destination: attribute("knativeerrordest"),
    detail: attribute("knativeerrordata"),
    request: requestOfLetter(message.headers),
  };
  return runs.seal(run, { ...progress, retries: undefined, undoing: { failure } });
}
