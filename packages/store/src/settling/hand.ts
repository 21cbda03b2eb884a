import { setImmediate as nextTurn } from "node:timers/promises";
import { ACK_WAIT_MS, type ConsumerAddress } from "../consumers.ts";
import type { Delivered } from "../delivered.ts";
import type { Store } from "../store.ts";
import { Front } from "./front.ts";
import type { Ending, Receipts } from "./receipts.ts";
import { isWithin, type Span, Stretch } from "./stretch.ts";

/** A message in hand, without its body, so that work that has long to wait can let go of that. */
export interface Held extends Pick<Delivered, "receipt" | "sequence"> {
  /** When JetStream last heard of it. */
  heardAtMs: number;
}

interface Finished extends Ending {
  readonly sequence: number;
}

const KEEP_ALIVE_MS = ACK_WAIT_MS / 4;
/** A cut costs the server five syncs, which fewer events than this do not repay. */
const FEWEST_TO_CUT = 8;

/**
 * The messages that this replica holds of one consumer. Those that finish while earlier ones are
 * being settled are settled together, and each is held until JetStream answers or fails to.
 */
export class Hand {
  readonly #store: Store;
  readonly #receipts: Receipts;
  readonly #front: Front;
  readonly #onRoom: () => void;
  readonly #stretch = new Stretch();
  readonly #working = new Set<Held>();
  #finished: Finished[] = [];
  #size = 0;
  #isSettling = false;
  #isAnnouncing = false;
  #isHurried = false;

  /** `onRoom` is called when {@link size} or {@link working} has fallen. */
  constructor(store: Store, receipts: Receipts, consumer: ConsumerAddress, onRoom: () => void) {
    this.#store = store;
    this.#receipts = receipts;
    this.#front = new Front(store.jetStream, consumer, () => this.#size);
    this.#onRoom = onRoom;
  }

  get size(): number {
    return this.#size;
  }

  /** Those that are not finished. */
  get working(): number {
    return this.#working.size;
  }

  take({ receipt, sequence }: Delivered): Held {
    const held = { receipt, sequence, heardAtMs: performance.now() };
    this.#stretch.received(sequence);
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
    this.#working.delete(held);
    this.#finished.push({ receipt: held.receipt, sequence: held.sequence, how });
    if (!this.#isSettling || this.#isHurried) void this.#settleAll();
    if (!this.#isAnnouncing) void this.#announceRoom();
  }

  retryIn(held: Held, delayMs: number): void {
    this.#stretch.break();
    this.#receipts.retryIn(held, delayMs);
    this.letGo(held);
  }

  /** For one that JetStream needs no word of: it has been settled, or is in hand twice. */
  letGo(held: Held): void {
    this.#working.delete(held);
    this.#free(1);
  }

  /** A server that has lost writes gives their sequences to new events. */
  reconnected(): void {
    this.#stretch.break();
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
    this.#onRoom();
  }

  async #settleAll(): Promise<void> {
    this.#isSettling = true;
    await nextTurn();
    while (this.#finished.length > 0) {
      const cut = await this.#cut();
      // After a cut, the rest wait for the next one.
      const isDue = ({ sequence }: Finished): boolean => !cut || isWithin(cut, sequence);
      const group = this.#finished.filter(isDue);
      this.#finished = this.#finished.filter((each) => !isDue(each));
      await this.#receipts.settle(group);
      this.#free(group.length);
    }
    this.#isSettling = false;
  }

  /** Resolves to what it has removed from the stream, if anything. */
  async #cut(): Promise<Span | undefined> {
    if (this.#isHurried || !this.#store.groupsRemovals) return undefined;
    const span = this.#stretch.finishedBefore(this.#working);
    const inSpan = this.#finished.filter(({ sequence }) => isWithin(span, sequence));
    return inSpan.length >= FEWEST_TO_CUT && (await this.#front.cut(span)) ? span : undefined;
  }

  #free(count: number): void {
    this.#size -= count;
    this.#onRoom();
  }
}
