import type { DeadLetter, LetterNews, LetterTrace } from "@millrace/api";
import { useRef } from "preact/hooks";
import { readEvent } from "../event-data/event-json.ts";
import { subscriptionAt } from "../navigation/hash-route.ts";
import { usePoll } from "./polling.ts";

const storageKey = (id: string): string => `millrace.letter.${id}`;

/**
 * Saves the identity of a dead letter's event in this tab. A replay removes the letter, and this
 * lets the page find out what became of the event, even after a reload.
 */
export function rememberLetter(letter: DeadLetter): void {
  const { attributes } = readEvent(letter.eventJson);
  const trace: LetterTrace = {
    id: letter.id,
    subscription: subscriptionAt(letter),
    eventId: attributes.get("id") ?? "",
    source: attributes.get("source") ?? "",
  };
  sessionStorage.setItem(storageKey(letter.id), JSON.stringify(trace));
}

/**
 * Polls for what has happened to a dead letter that this tab has shown: whether the sink took it,
 * and whether its event failed again.
 */
export function useLetterUpdates(id: string): LetterNews | undefined {
  const heard = useRef<LetterNews | undefined>(undefined);
  return usePoll(async (client) => {
    const kept = sessionStorage.getItem(storageKey(id));
    if (kept === null) {
      // There is nothing to ask, but the page must still notice that the server is lost.
      await client.pending([], 0);
      return undefined;
    }
    const before = heard.current;
    const trace = JSON.parse(kept) as LetterTrace;
    const news = await client.letterNews({ ...trace, readUpTo: before?.readUpTo });
    heard.current = {
      readUpTo: news.readUpTo,
      takenBySink: news.takenBySink || before?.takenBySink === true,
      successorId: news.successorId ?? before?.successorId,
      successorUndo: news.successorId ? news.successorUndo : before?.successorUndo,
    };
    return heard.current;
  }).value;
}
