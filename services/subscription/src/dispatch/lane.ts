import type { Log } from "@millrace/runtime";
import { type ConsumerAddress, type Delivered, Hand, type Held, Puller } from "@millrace/store";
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
/** The finished events that may await JetStream's confirmation and take no slot, so calls go on. */
const UNCONFIRMED = SLOTS;
/** Refilling in lots keeps the pulls few. */
const REFILL = SLOTS / 4;

/** Works through one consumer. Each has its own slots, so a hung one holds up no other. */
export class Lane {
  readonly #log: Log;
  readonly #work: LaneWork;
  readonly #puller: Puller;
  readonly #hand: Hand;
  #stopping = false;
  #drained: Promise<void> | undefined;
  #onEmpty: (() => void) | undefined;

  constructor({ store, receipts, log }: Depot, consumer: ConsumerAddress, work: LaneWork) {
    this.#log = log;
    this.#work = work;
    const take = (message: Delivered): void => this.#take(message);
    this.#puller = new Puller(store.jetStream, consumer, take, () => this.fill());
    this.#hand = new Hand(store, receipts, consumer, () => {
      if (this.#hand.size === 0) this.#onEmpty?.();
      this.fill();
    });
  }

  fill(): void {
    if (this.#stopping) return;
    const { working, size } = this.#hand;
    const room = this.#work.room(Math.max(working, size - UNCONFIRMED));
    // Each message that is handed back uses up an attempt.
    if (room === "closed") return this.#puller.cancel();

    const expected = this.#puller.expected;
    const free = room - expected;
    if (free > 0 && free >= Math.min(REFILL, expected)) this.#puller.pull(free);
  }

  /** Called about once a second. */
  tend(now: number): void {
    this.#hand.keepAlive(now);
    this.#puller.forgetOverdue(now);
  }

  /** The server forgot our pulls with the old connection. */
  reconnected(): void {
    this.#hand.reconnected();
    this.#puller.forgetOverdue(Number.POSITIVE_INFINITY);
    this.fill();
  }

  /** Takes nothing new, and resolves when all that is in hand is settled. */
  drain(): Promise<void> {
    this.#stopping = true;
    return (this.#drained ??= this.#drain());
  }

  async #drain(): Promise<void> {
    this.#hand.hurry();
    await this.#puller.drain();
    if (this.#hand.size > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
  }

  #take(message: Delivered): void {
    const held = this.#hand.take(message);
    this.#work.handle(message).then(
      (settlement) => this.#settle(held, settlement),
      (error: unknown) => this.#settle(held, afterBug(this.#log, error)),
    );
    if (this.#puller.expected === 0) this.fill();
  }

  #settle(held: Held, settlement: Settlement): void {
    if (settlement.kind === "retry") this.#hand.retryIn(held, settlement.delayMs);
    else if (settlement.kind === "handBack") this.#hand.retryIn(held, 0);
    else if (settlement.kind === "settled") this.#hand.letGo(held);
    else this.#hand.finish(held, settlement.kind);
  }
}
