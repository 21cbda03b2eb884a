import type { Sighting } from "@millrace/api";
import type { TailClient } from "./client.ts";
import type { SharedEvent } from "./sources.ts";

export interface Seen {
  readonly event: SharedEvent;
  readonly timeMs: number;
  readonly facts: Omit<Sighting, "time" | "eventJson">;
}

/** Too short for a person to notice. Under load it turns many writes to each client into one. */
const WAIT_MS = 50;
const BATCH_BYTES = 256 * 1024;
/** A guess at a line's size beside the event's data, which is enough to bound a batch. */
const LINE_BYTES = 512;

/** The event is by far the longest part, so its text is made once and spliced into each line. */
function lineOf({ event, timeMs, facts }: Seen): string {
  const fields = JSON.stringify({ time: new Date(timeMs).toISOString(), ...facts }).slice(1, -1);
  return `{"item":{"kind":"sighting","sighting":{${fields},"eventJson":${event.quotedJson}}}}\n`;
}

/** Collects a tail's events, encodes them once, and offers the same bytes to every client. */
export class Batch {
  readonly #clients: ReadonlySet<TailClient>;
  #seen: Seen[] = [];
  #bytes = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(clients: ReadonlySet<TailClient>) {
    this.#clients = clients;
  }

  add(seen: Seen): void {
    this.#seen.push(seen);
    this.#bytes += LINE_BYTES + (seen.event.event?.data?.length ?? 0);
    if (this.#bytes >= BATCH_BYTES) this.flush();
    else this.#timer ??= setTimeout(() => this.flush(), WAIT_MS);
  }

  flush(): void {
    const seen = this.#seen;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#seen = [];
    this.#bytes = 0;
    if (seen.length === 0) return;

    let encoded: Uint8Array | undefined;
    const lines = (): Uint8Array => (encoded ??= Buffer.from(seen.map(lineOf).join("")));
    for (const client of this.#clients) client.offer(seen.length, lines);
  }
}
