import type { ApiError, Line, TailNews } from "@millrace/api";
import type { LineWriter } from "../../http/lines.ts";

export type TailLine = Line<TailNews, never>;

const KEEP_ALIVE_MS = 15_000;

/**
 * One connection of a tail. A slow client holds nothing up: the events that it cannot keep up with
 * are dropped and counted.
 */
export class TailClient {
  readonly #writer: LineWriter<TailLine>;
  readonly #mostUnsentBytes: () => number;
  #isListening = false;
  #missed = 0;

  constructor(writer: LineWriter<TailLine>, mostUnsentBytes: () => number) {
    this.#writer = writer;
    this.#mostUnsentBytes = mostUnsentBytes;
    const keepAlive = setInterval(() => writer.keepAlive(), KEEP_ALIVE_MS);
    writer.onDrain(() => this.#reportMissed());
    writer.onClose(() => clearInterval(keepAlive));
  }

  /** This must be the first line, so events are passed over until it is sent. */
  startListening(readers: number): void {
    this.#isListening = true;
    this.tell({ kind: "listening", readers });
  }

  /** Offers `count` sightings. Their lines are asked for only if they can be sent. */
  offer(count: number, lines: () => Uint8Array): void {
    if (!this.#isListening) return;
    // Once a client is behind, it gets nothing until it has caught up, so that it sees a single
    // gap.
    const isBehind = this.#missed > 0 || this.#writer.unsentBytes > this.#mostUnsentBytes();
    if (isBehind) this.#missed += count;
    else this.#writer.pushEncoded(lines());
  }

  tell(item: TailNews): void {
    if (this.#isListening) this.#writer.push({ item });
  }

  end(failure: ApiError): void {
    this.#reportMissed();
    this.#writer.push({ failure: failure.toStatus() });
    this.#writer.end();
  }

  #reportMissed(): void {
    if (this.#missed > 0) this.tell({ kind: "missed", count: this.#missed });
    this.#missed = 0;
  }
}
