import type { LetterNews, LetterNewsRequest } from "@millrace/api";
import {
  type Catalog,
  flowOfChildName,
  nameOf,
  type ResourceName,
  sameName,
  subscriptionsIn,
} from "@millrace/model";
import {
  eventOfLetter,
  LETTER_STREAMS,
  readFailureInfo,
  type Store,
  type StoredLetter,
} from "@millrace/store";

/** One request reads the headers of at most this many of the newest letters in each stream. */
const MOST_READ = 5_000;

/**
 * Looks among the letters stored since the last request. A letter does not record which replay it
 * came from, so a successor is a later letter of an event with the same source and id.
 */
export async function newsOf(store: Store, request: LetterNewsRequest): Promise<LetterNews> {
  const id = Number(request.id);
  const subscriptions = stepsFrom(store.resources, request.subscription);
  // In the `dead` stream a letter's id is its sequence, so no successor comes before it.
  const readUpTo = { dead: id, taken: 0, ...request.readUpTo };
  let takenBySink = false;
  let newest: StoredLetter | undefined;

  for (const letterStream of LETTER_STREAMS) {
    const extent = await store.deadLetterStore.extentOf(letterStream);
    const from = Math.max(extent.from, extent.to - MOST_READ + 1, readUpTo[letterStream] + 1);
    const range = { letterStream, subscriptions, from, to: extent.to, headersOnly: true };
    for await (const page of store.deadLetterStore.read(range)) {
      for (const letter of page) {
        if (letter.id === id && letterStream === "taken") takenBySink = true;
        if (letter.id > (newest?.id ?? id) && isOfEvent(letter, request)) newest = letter;
      }
    }
    readUpTo[letterStream] = Math.max(readUpTo[letterStream], extent.to);
  }
  const successorUndo = newest && readFailureInfo(newest.message.headers).undo;
  return { takenBySink, successorId: newest && String(newest.id), successorUndo, readUpTo };
}

/** A replay can pass the step that failed it, and then fail at a later step of its Sequence. */
function stepsFrom(catalog: Catalog, step: ResourceName): ResourceName[] {
  const name = flowOfChildName(step);
  const flow = name?.kind === "Sequence" ? catalog.get(name) : undefined;
  const steps = flow ? subscriptionsIn(flow, catalog).map(nameOf) : [];
  const position = steps.findIndex((each) => sameName(each, step));
  return position === -1 ? [step] : steps.slice(position);
}

function isOfEvent({ message }: StoredLetter, { eventId, source }: LetterNewsRequest): boolean {
  const { attributes } = eventOfLetter(message);
  return attributes.get("id") === eventId && attributes.get("source") === source;
}
