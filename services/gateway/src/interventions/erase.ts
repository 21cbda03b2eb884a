import type { EraseCommand, EraseResult } from "@millrace/api";
import { type Position, runOfLetter, type Store, type StoredLetter } from "@millrace/store";
import { Removal } from "../dead-letters/removal.ts";
import { reachOf } from "../history/reach.ts";
import { streamsIn, Views } from "../history/views.ts";
import type { ProgressReporter } from "../http/lines.ts";
import { continuityCheck } from "./continuity.ts";
import {
  findMatches,
  lettersOfRuns,
  responsesOf,
  RunEventSearch,
  type StreamEvents,
} from "./erase-search.ts";
import { stopRuns } from "./erase-stop.ts";

/**
 * Removes whole runs, and overwrites their bytes. The runs are first brought to a stop, since a call
 * that is under way can store a further event. What the filter matched is removed last, so an erasure
 * that is interrupted finds the same runs when it is repeated.
 */
export async function erase(
  store: Store,
  command: EraseCommand,
  progress: ProgressReporter,
): Promise<EraseResult> {
  await store.sync();
  const checkContinuity = continuityCheck(store);
  const views = await new Views(store).all(streamsIn(store, command.namespace));
  const { keptSince } = command.run
    ? { keptSince: undefined }
    : await reachOf(store, views, undefined);
  const matches = await findMatches(store, command, progress);

  const search = new RunEventSearch(store, matches.runs);
  const first = await search.next(progress);
  const events = positionsIn(
    command.dryRun ? first : await stopRuns(store, first, search, progress),
  );
  const letters = await lettersOfRuns(store, matches, progress);
  await store.dispatchers.askAll({ kind: "flush" });
  const responses = await responsesOf(store, matches, command, progress);
  const runs = countRuns(
    events.length + letters.length > 0 ? matches.runs : [],
    letters,
    responses,
  );
  const result = { runs, events: events.length, deadLetters: letters.length, keptSince };
  if (command.dryRun) return result;

  // One at a time, since a stream stores nothing while it overwrites a message.
  async function removeEach<Item>(
    items: readonly Item[],
    remove: (item: Item) => Promise<void>,
  ): Promise<void> {
    for (const item of items) {
      checkContinuity();
      await remove(item);
      progress.advance(1);
    }
  }
  const removeEvent = ({ stream, sequence }: Position): Promise<void> =>
    store.channels.erase(stream, sequence);

  progress.begin(responses.length + events.length + letters.length);
  await removeEach(responses, ({ sequence }) => store.historyReader.eraseResponse(sequence));
  for (const wasMatched of [false, true]) {
    const isEventDue = ({ stream, sequence }: Position): boolean =>
      (matches.events.get(stream)?.has(sequence) ?? false) === wasMatched;
    const isLetterDue = ({ id }: StoredLetter): boolean => matches.letters.has(id) === wasMatched;
    const removal = new Removal(store, { overwrite: true });
    await removeEach(letters.filter(isLetterDue), (letter) => removal.remove([letter]));
    await removal.finish();
    await removeEach(events.filter(isEventDue), removeEvent);
  }

  // A sink in the mesh may have stored one of the letters meanwhile.
  const late = positionsIn(await stopRuns(store, await search.next(progress), search, progress));
  await removeEach(late, removeEvent);
  return { ...result, events: events.length + late.length };
}

function positionsIn(found: readonly StreamEvents[]): Position[] {
  return found.flatMap(({ stream, sequences }) =>
    sequences.map((sequence) => ({ stream, sequence })),
  );
}

/** A dead letter of the first release counts as a run of its own. */
function countRuns(
  runs: Iterable<string>,
  letters: readonly StoredLetter[],
  responses: readonly { readonly run: string }[],
): number {
  const runless = letters.filter(({ message }) => !runOfLetter(message.headers));
  return new Set([...runs, ...responses.map(({ run }) => run)]).size + runless.length;
}
