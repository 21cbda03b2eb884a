import { ACK_WAIT_MS, type ConsumerAddress, type Delivered, Puller } from "@millrace/store";
import type { Depot } from "./depot.ts";

/** What to tell JetStream about a message. */
export type Settlement =
  { readonly kind: "delivered" | "dead" } | { readonly kind: "retry"; readonly delayMs: number };

export const HAND_BACK: Settlement = { kind: "retry", delayMs: 0 };

export interface LaneWork {
  /** Whether to take new messages. */
  isOpen(): boolean;
  handle(message: Delivered): Promise<Settlement>;
}

/** The calls in flight for one consumer on one replica. */
const SLOTS = 64;
/** Refilling in lots keeps the pulls few. */
const REFILL = SLOTS / 4;
const KEEP_ALIVE_MS = ACK_WAIT_MS / 4;
const AFTER_BUG: Settlement = { kind: "retry", delayMs: 5_000 };

/** Works through one consumer. Each has its own slots, so a hung one holds up no other. */
export class Lane {
  readonly #depot: Depot;
  readonly #work: LaneWork;
  readonly #puller: Puller;
  /** Messages still being worked on, and when JetStream last heard of each. */
  readonly #inHand = new Map<Delivered, number>();
  /** One for each taken slot. A slot is free only once its settlement is confirmed. */
  readonly #runs = new Set<Promise<void>>();
  #stopping = false;

  constructor(depot: Depot, consumer: ConsumerAddress, work: LaneWork) {
    this.#depot = depot;
    this.#work = work;
    const take = (message: Delivered): void => this.#take(message);
    this.#puller = new Puller(depot.store.jetStream, consumer, take, () => this.fill());
  }

  fill(): void {
    const expected = this.#puller.expected;
    const free = SLOTS - this.#runs.size - expected;
    const worthPulling = free >= REFILL || (free > 0 && expected === 0);
    if (worthPulling && !this.#stopping && this.#work.isOpen()) this.#puller.pull(free);
  }

  /** Called about once a second. */
  tend(now: number): void {
    for (const [message, heardAt] of this.#inHand) {
      if (now - heardAt < KEEP_ALIVE_MS) continue;
      this.#depot.receipts.keepAlive(message);
      this.#inHand.set(message, now);
    }
    this.#puller.forgetOverdue(now);
    this.fill();
  }

  /** The server forgot our pulls with the old connection. */
  reconnected(): void {
    this.#puller.forgetOverdue(Number.POSITIVE_INFINITY);
    this.fill();
  }

  /** Takes nothing new, and resolves when all that is in hand is settled. */
  async drain(): Promise<void> {
    this.#stopping = true;
    await this.#puller.drain();
    await Promise.all(this.#runs);
  }

  #take(message: Delivered): void {
    const run = this.#run(message).then(() => {
      this.#runs.delete(run);
      this.fill();
    });
    this.#runs.add(run);
  }

  async #run(message: Delivered): Promise<void> {
    const { receipts, log } = this.#depot;
    this.#inHand.set(message, performance.now());
    const settlement = await this.#work.handle(message).catch((err: unknown) => {
      log.error({ err }, `a delivery broke off and will be repeated: ${String(err)}`);
      return AFTER_BUG;
    });
    this.#inHand.delete(message);

    if (settlement.kind === "retry") receipts.retryIn(message, settlement.delayMs);
    else await receipts.settle(message, settlement.kind);
  }
}
