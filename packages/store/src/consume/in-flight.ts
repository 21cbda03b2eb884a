import { setImmediate as nextTurn } from "node:timers/promises";
import { ACK_WAIT_MS } from "./consumers.ts";
import type { Delivered } from "./delivered.ts";
import type { FinalAck, Acker } from "./acker.ts";

/** A message in hand, without its body, so that work that has long to wait can let go of that. */
export interface InFlightMessage extends Pick<Delivered, "ackSubject" | "sequence"> {
  readonly bytes: number;
  /** When JetStream last heard of it. */
  heardAtMs: number;
}

interface Finished extends FinalAck, Pick<InFlightMessage, "sequence" | "bytes"> {}

export interface InFlightListener {
  /** {@link InFlight.size} or {@link InFlight.working} has fallen. */
  onRoom(): void;
  /** JetStream has been told of a group of finished messages. */
  onAcked?(lastSequence: number, bytes: number): void;
}

const KEEP_ALIVE_MS = ACK_WAIT_MS / 4;

/**
 * The messages that this replica holds of one consumer. Those that finish while earlier ones are
 * being settled are settled together, and each is held until JetStream answers or fails to.
 */
export class InFlight {
  readonly #acker: Acker;
  readonly #listener: InFlightListener;
  readonly #working = new Set<InFlightMessage>();
  #finished: Finished[] = [];
  #size = 0;
  #isAcking = false;
  #isAnnouncing = false;
  #isHurried = false;

  constructor(acker: Acker, listener: InFlightListener) {
    this.#acker = acker;
    this.#listener = listener;
  }

  get size(): number {
    return this.#size;
  }

  /** Those that are not finished. */
  get working(): number {
    return this.#working.size;
  }

  /** Of those that JetStream has not been told are finished. */
  get sequences(): number[] {
    return [...this.#working, ...this.#finished].map(({ sequence }) => sequence);
  }

  take({ ackSubject, sequence, bytes }: Delivered): InFlightMessage {
    const inFlightMessage = { ackSubject, sequence, bytes, heardAtMs: performance.now() };
    this.#working.add(inFlightMessage);
    this.#size++;
    return inFlightMessage;
  }

  keepAlive(nowMs: number): void {
    for (const inFlightMessage of this.#working) {
      if (nowMs - inFlightMessage.heardAtMs < KEEP_ALIVE_MS) continue;
      this.#acker.keepAlive(inFlightMessage);
      inFlightMessage.heardAtMs = nowMs;
    }
  }

  finish(inFlightMessage: InFlightMessage, how: FinalAck["how"]): void {
    const { ackSubject, sequence, bytes } = inFlightMessage;
    this.#working.delete(inFlightMessage);
    this.#finished.push({ ackSubject, sequence, bytes, how });
    if (!this.#isAcking || this.#isHurried) void this.#ackAll();
    if (!this.#isAnnouncing) void this.#announceRoom();
  }

  nak(inFlightMessage: InFlightMessage, delayMs: number): void {
    this.#acker.nak(inFlightMessage, delayMs);
    this.#working.delete(inFlightMessage);
    this.#free(1);
  }

  /** For one that JetStream needs no word of: it has been settled, or is in hand twice. */
  forget(inFlightMessage: InFlightMessage): void {
    this.#working.delete(inFlightMessage);
    this.#listener.onAcked?.(inFlightMessage.sequence, inFlightMessage.bytes);
    this.#free(1);
  }

  /** For a stop: none waits for others any more, so a silent server costs one timeout. */
  hurry(): void {
    this.#isHurried = true;
    void this.#ackAll();
  }

  /** Once for all that finish in this turn, or each would be followed by a pull of its own. */
  async #announceRoom(): Promise<void> {
    this.#isAnnouncing = true;
    await nextTurn();
    this.#isAnnouncing = false;
    this.#listener.onRoom();
  }

  async #ackAll(): Promise<void> {
    this.#isAcking = true;
    await nextTurn();
    while (this.#finished.length > 0) {
      const group = this.#finished;
      this.#finished = [];
      await this.#acker.ack(group);
      const bytes = group.reduce((sum, each) => sum + each.bytes, 0);
      this.#listener.onAcked?.(group.at(-1)?.sequence ?? 0, bytes);
      this.#free(group.length);
    }
    this.#isAcking = false;
  }

  #free(count: number): void {
    this.#size -= count;
    this.#listener.onRoom();
  }
}
