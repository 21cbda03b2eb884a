/**
 * The NATS subscriptions that all tails share, so that each message is received and decoded once.
 */

import { type CloudEvent, decodeNats, fromNats, NO_LIMITS, toJson } from "@millrace/events";
import {
  continuedKeyOf,
  eventOfLetter,
  type Republished,
  type Store,
  type StoredLetter,
  withoutProgress,
} from "@millrace/store";

/** An event that is read, and written as JSON, only when the first tail asks for that. */
export class SharedEvent {
  readonly #read: () => CloudEvent | undefined;
  #reading: { readonly event: CloudEvent | undefined } | undefined;
  #quotedJson: string | undefined;

  constructor(read: () => CloudEvent | undefined) {
    this.#read = read;
  }

  /** Undefined for a message that is no event. */
  get event(): CloudEvent | undefined {
    this.#reading ??= { event: this.#read() };
    return this.#reading.event;
  }

  /** The event's JSON format, as a JSON string. */
  get quotedJson(): string {
    this.#quotedJson ??= JSON.stringify(this.event ? toJson(this.event) : "");
    return this.#quotedJson;
  }
}

type Listener<Item> = (item: Item, shared: SharedEvent) => void;
type Subscribe<Item> = (key: string, listener: Listener<Item>) => () => void;

/** Keeps one subscription for each key, for as long as it has a listener. */
function multiplex<Item>(subscribe: Subscribe<Item>): Subscribe<Item> {
  const open = new Map<string, { listeners: Set<Listener<Item>>; stop: () => void }>();
  return (key, listener) => {
    const listeners = open.get(key)?.listeners ?? new Set();
    const stop =
      open.get(key)?.stop ??
      subscribe(key, (item, event) => {
        for (const each of listeners) each(item, event);
      });
    open.set(key, { listeners: listeners.add(listener), stop });
    return () => {
      if (!listeners.delete(listener) || listeners.size > 0) return;
      open.delete(key);
      stop();
    };
  };
}

/** Each returns a function that stops it. */
export interface Sources {
  /** By Channel uid. */
  readonly followEvents: Subscribe<Republished>;
  /** By namespace. */
  readonly followLetters: Subscribe<StoredLetter>;
}

function eventOf({ message }: Republished, { sizes }: Store): CloudEvent | undefined {
  const decoding = decodeNats(withoutProgress(message), sizes);
  if (decoding.kind !== "decoded") return undefined;
  const reading = fromNats(decoding.message, NO_LIMITS);
  return reading.kind === "event" ? reading.event : undefined;
}

export function sourcesOf(store: Store): Sources {
  const { channels, deadLetterStore } = store;
  return {
    followEvents: multiplex((uid, listener) =>
      channels.follow(uid, (republished) => {
        // A step that stores an event for itself again has accepted nothing new.
        if (continuedKeyOf(republished.message.headers) !== undefined) return;
        listener(republished, new SharedEvent(() => eventOf(republished, store)));
      }),
    ),
    followLetters: multiplex((namespace, listener) =>
      deadLetterStore.follow(namespace, (letter) =>
        listener(letter, new SharedEvent(() => eventOfLetter(letter.message))),
      ),
    ),
  };
}
