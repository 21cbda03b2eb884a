import type { Log } from "@millrace/runtime";
import {
  ACK_WAIT_MS,
  type ConsumerAddress,
  type Delivered,
  Puller,
  type Receipt,
} from "@millrace/store";
import type { Depot } from "./depot.ts";

/** What to tell JetStream about a message. It is "settled" if JetStream has been told already. */
export type Settlement =
  | { readonly kind: "delivered" | "dead" | "settled" | "handBack" }
  | { readonly kind: "retry"; readonly delayMs: number };

export const HAND_BACK: Settlement = { kind: "handBack" };
export const SETTLED: Settlement = { kind: "settled" };

export function afterBug(log: Log, err: unknown): Settlement {
  log.error({ err }, `a delivery broke off and will be repeated: ${String(err)}`);
  return { kind: "retry", delayMs: 5_000 };
}

export interface LaneWork {
  /** How many more messages it would take. "closed" while it could only hold them, or hand them back. */
  room(inHand: number): number | "closed";
  handle(message: Delivered): Promise<Settlement>;
}

/** The calls in flight for one consumer on one replica, unless its policy says otherwise. */
export const SLOTS = 64;
/** Refilling in lots keeps the pulls few. */
const REFILL = SLOTS / 4;
const KEEP_ALIVE_MS = ACK_WAIT_MS / 4;

/** Works through one consumer. Each has its own slots, so a hung one holds up no other. */
export class Lane {
  readonly #depot: Depot;
  readonly #work: LaneWork;
  readonly #puller: Puller;
  /** Messages still being worked on, and when JetStream last heard of each. */
  readonly #inHand = new Map<Receipt, number>();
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
    if (this.#stopping) return;
    const room = this.#work.room(this.#runs.size);
    // Each message that is handed back uses up an attempt.
    if (room === "closed") return this.#puller.cancel();

    const expected = this.#puller.expected;
    const free = room - expected;
    if (free > 0 && free >= Math.min(REFILL, expected)) this.#puller.pull(free);
  }

  /** Called about once a second. */
  tend(now: number): void {
    for (const [message, heardAt] of this.#inHand) {
      if (now - heardAt < KEEP_ALIVE_MS) continue;
      this.#depot.receipts.keepAlive(message);
      this.#inHand.set(message, now);
    }
    this.#puller.forgetOverdue(now);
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

  /** Keeps only the receipt, so that the work can let go of a body that has long to wait. */
  #take(message: Delivered): void {
    const run = this.#run({ receipt: message.receipt }, this.#work.handle(message)).then(() => {
      this.#runs.delete(run);
      this.fill();
    });
    this.#runs.add(run);
    if (this.#puller.expected === 0) this.fill();
  }

  async #run(message: Receipt, work: Promise<Settlement>): Promise<void> {
    const { receipts, log } = this.#depot;
    this.#inHand.set(message, performance.now());
    const settlement = await work.catch((error: unknown) => afterBug(log, error));
    this.#inHand.delete(message);

    if (settlement.kind === "retry") receipts.retryIn(message, settlement.delayMs);
    else if (settlement.kind === "handBack") receipts.retryIn(message, 0);
    else if (settlement.kind !== "settled") await receipts.settle(message, settlement.kind);
  }
}
