import { setImmediate as nextTurn } from "node:timers/promises";
import { ACK_WAIT_MS } from "../consumers.ts";
import type { Delivered } from "../delivered.ts";
import type { Ending, Receipts } from "./receipts.ts";

/** A message in hand, without its body, so that work that has long to wait can let go of that. */
export interface Held extends Pick<Delivered, "receipt" | "sequence"> {
  readonly bytes: number;
  /** When JetStream last heard of it. */
  heardAtMs: number;
}

interface Finished extends Ending, Pick<Held, "sequence" | "bytes"> {}

export interface HandListener {
  /** {@link Hand.size} or {@link Hand.working} has fallen. */
  onRoom(): void;
  /** JetStream has been told of a group of finished messages. */
  onSettled?(lastSequence: number, bytes: number): void;
}

const KEEP_ALIVE_MS = ACK_WAIT_MS / 4;

/**
 * The messages that this replica holds of one consumer. Those that finish while earlier ones are
 * being settled are settled together, and each is held until JetStream answers or fails to.
 */
export class Hand {
  readonly #receipts: Receipts;
  readonly #listener: HandListener;
  readonly #working = new Set<Held>();
  #finished: Finished[] = [];
  #size = 0;
  #isSettling = false;
  #isAnnouncing = false;
  #isHurried = false;

  constructor(receipts: Receipts, listener: HandListener) {
    this.#receipts = receipts;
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

  take({ receipt, sequence, bytes }: Delivered): Held {
    const held = { receipt, sequence, bytes, heardAtMs: performance.now() };
    this.#working.add(held);
    this.#size++;
    return held;
  }

  keepAlive(nowMs: number): void {
    for (const held of this.#working) {
      if (nowMs - held.heardAtMs < KEEP_ALIVE_MS) continue;
      this.#receipts.keepAlive(held);
      held.heardAtMs = nowMs;
    }
  }

  finish(held: Held, how: Ending["how"]): void {
    const { receipt, sequence, bytes } = held;
    this.#working.delete(held);
    this.#finished.push({ receipt, sequence, bytes, how });
    if (!this.#isSettling || this.#isHurried) void this.#settleAll();
    if (!this.#isAnnouncing) void this.#announceRoom();
  }

  retryIn(held: Held, delayMs: number): void {
    this.#receipts.retryIn(held, delayMs);
    this.#working.delete(held);
    this.#free(1);
  }

  /** For one that JetStream needs no word of: it has been settled, or is in hand twice. */
  letGo(held: Held): void {
    this.#working.delete(held);
    this.#listener.onSettled?.(held.sequence, held.bytes);
    this.#free(1);
  }

  /** For a stop: none waits for others any more, so a silent server costs one timeout. */
  hurry(): void {
    this.#isHurried = true;
    void this.#settleAll();
  }

  /** Once for all that finish in this turn, or each would be followed by a pull of its own. */
  async #announceRoom(): Promise<void> {
    this.#isAnnouncing = true;
    await nextTurn();
    this.#isAnnouncing = false;
    this.#listener.onRoom();
  }

  async #settleAll(): Promise<void> {
    this.#isSettling = true;
    await nextTurn();
    while (this.#finished.length > 0) {
      const group = this.#finished;
      this.#finished = [];
      await this.#receipts.settle(group);
      const bytes = group.reduce((sum, each) => sum + each.bytes, 0);
      this.#listener.onSettled?.(group.at(-1)?.sequence ?? 0, bytes);
      this.#free(group.length);
    }
    this.#isSettling = false;
  }

  #free(count: number): void {
    this.#size -= count;
    this.#listener.onRoom();
  }
}
