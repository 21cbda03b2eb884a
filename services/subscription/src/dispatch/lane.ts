import { setImmediate as nextTurn } from "node:timers/promises";
import type { Log } from "@millrace/runtime";
import {
  type BodyHold,
  type ConsumerAddress,
  type Delivered,
  Hand,
  type Held,
  Puller,
} from "@millrace/store";
import type { Depot } from "./depot.ts";

/** What to tell JetStream about a message. It is "settled" if JetStream has been told already. */
export type Settlement =
  | { readonly kind: "delivered" | "dead" | "settled" | "handBack" }
  /** With `askedMs`, what `Retry-After` asked for, the wait is the policy's and an edit changes it. */
  | { readonly kind: "retry"; readonly delayMs: number; readonly askedMs?: number };

export const HAND_BACK: Settlement = { kind: "handBack" };
export const SETTLED: Settlement = { kind: "settled" };

export function afterBug(log: Log, err: unknown): Settlement {
  log.error({ err }, `a delivery broke off and will be repeated: ${String(err)}`);
  return { kind: "retry", delayMs: 5_000 };
}

export interface LaneWork {
  /** How many more messages it would take. "closed" while it could only hold them, or hand them back. */
  room(inHand: number): number | "closed";
  /** Work that waits for long without the message's body gives its memory back through `body`. */
  handle(message: Delivered, body: BodyHold): Promise<Settlement>;
}

/** The calls in flight for one consumer on one replica, unless its policy says otherwise. */
export const SLOTS = 64;
/** The finished events that may await JetStream's confirmation and take no slot, so calls go on. */
const UNCONFIRMED = SLOTS;
/** Events that are pulled in a lot share their reads and writes, here and in the server. */
const LOT = SLOTS / 2;
/** In turns of the event loop, which take no time unless this process is what holds events up. */
const GATHER_TURNS = 4;

/** Works through one consumer. Each has its own slots, so a hung one holds up no other. */
export class Lane {
  readonly #log: Log;
  readonly #work: LaneWork;
  readonly #puller: Puller;
  readonly #hand: Hand;
  #isGathering = false;
  #stopping = false;
  #drained: Promise<void> | undefined;
  #onEmpty: (() => void) | undefined;

  constructor(
    { store, receipts, budget, log }: Depot,
    consumer: ConsumerAddress,
    work: LaneWork,
    onSettled?: (lastSequence: number, bytes: number) => void,
  ) {
    this.#log = log;
    this.#work = work;
    this.#puller = new Puller(store.jetStream, consumer, budget, {
      onMessage: (message, body) => this.#take(message, body),
      onRoom: () => this.fill(),
    });
    this.#hand = new Hand(receipts, {
      onSettled,
      onRoom: () => {
        if (this.#hand.size === 0) this.#onEmpty?.();
        this.fill();
      },
    });
  }

  get sequences(): number[] {
    return this.#hand.sequences;
  }

  fill(): void {
    const free = this.#freeSlots();
    if (free >= LOT) this.#puller.pull(free);
    else if (free > 0 && free >= this.#puller.expected && !this.#isGathering) void this.#gather();
  }

  /** Called about once a second. */
  tend(now: number): void {
    this.#hand.keepAlive(now);
    this.#puller.forgetOverdue(now);
  }

  /** The server forgot our pulls with the old connection. */
  reconnected(): void {
    this.#puller.forgetOverdue(Number.POSITIVE_INFINITY);
    this.fill();
  }

  /** Takes nothing new, and resolves when all that is in hand is settled. */
  drain(): Promise<void> {
    this.#stopping = true;
    return (this.#drained ??= this.#drain());
  }

  /** Those that no pull is open for. While the lane is closed, it also takes back the open ones. */
  #freeSlots(): number {
    if (this.#stopping) return 0;
    const { working, size } = this.#hand;
    const room = this.#work.room(Math.max(working, size - UNCONFIRMED));
    if (room !== "closed") return room - this.#puller.expected;
    this.#puller.cancel();
    return 0;
  }

  /** Lets calls that are about to finish make up a lot, and then asks for what there is room for. */
  async #gather(): Promise<void> {
    this.#isGathering = true;
    for (let turn = 0; turn < GATHER_TURNS; turn++) await nextTurn();
    this.#isGathering = false;
    const free = this.#freeSlots();
    if (free > 0) this.#puller.pull(free);
  }

  async #drain(): Promise<void> {
    this.#hand.hurry();
    await this.#puller.drain();
    if (this.#hand.size > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
  }

  #take(message: Delivered, body: BodyHold): void {
    const held = this.#hand.take(message);
    this.#work.handle(message, body).then(
      (settlement) => this.#settle(held, body, settlement),
      (error: unknown) => this.#settle(held, body, afterBug(this.#log, error)),
    );
    if (this.#puller.expected === 0) this.fill();
  }

  #settle(held: Held, body: BodyHold, settlement: Settlement): void {
    body.release();
    if (settlement.kind === "retry") this.#hand.retryIn(held, settlement.delayMs);
    else if (settlement.kind === "handBack") this.#hand.retryIn(held, 0);
    else if (settlement.kind === "settled") this.#hand.letGo(held);
    else this.#hand.finish(held, settlement.kind);
  }
}
