import { setImmediate as nextTurn } from "node:timers/promises";
import type { Log } from "@millrace/runtime";
import {
  type BodyHold,
  type ConsumerAddress,
  type Delivered,
  InFlight,
  type InFlightMessage,
  Puller,
} from "@millrace/store";
import type { DispatchContext } from "./context.ts";

/** What to tell JetStream about a message. It is "settled" if JetStream has been told already. */
export type AckAction =
  | { readonly kind: "delivered" | "dead" | "alreadyAcked" | "nak" }
  /** With `askedMs`, what `Retry-After` asked for, the wait is the policy's and an edit changes it. */
  | { readonly kind: "retry"; readonly delayMs: number; readonly askedMs?: number };

export const NAK: AckAction = { kind: "nak" };
export const ALREADY_ACKED: AckAction = { kind: "alreadyAcked" };

export function afterBug(log: Log, err: unknown): AckAction {
  log.error({ err }, `a delivery broke off and will be repeated: ${String(err)}`);
  return { kind: "retry", delayMs: 5_000 };
}

export interface MessageHandler {
  /** How many more messages it would take. "closed" while it could only hold them, or hand them back. */
  room(inFlight: number): number | "closed";
  /** Work that waits for long without the message's body gives its memory back through `body`. */
  handle(message: Delivered, body: BodyHold): Promise<AckAction>;
}

/** The calls in flight for one consumer on one replica, unless its policy says otherwise. */
export const MAX_CONCURRENCY = 64;
/** The finished events that may await JetStream's confirmation and take no slot, so calls go on. */
const UNCONFIRMED = MAX_CONCURRENCY;
/** Events that are pulled in a lot share their reads and writes, here and in the server. */
const PULL_BATCH = MAX_CONCURRENCY / 2;
/** In turns of the event loop, which take no time unless this process is what holds events up. */
const GATHER_TURNS = 4;

/** Works through one consumer. Each has its own slots, so a hung one holds up no other. */
export class ConsumerLoop {
  readonly #log: Log;
  readonly #work: MessageHandler;
  readonly #puller: Puller;
  readonly #inFlight: InFlight;
  #isGathering = false;
  #stopping = false;
  #drained: Promise<void> | undefined;
  #onEmpty: (() => void) | undefined;

  constructor(
    { store, acker, budget, log }: DispatchContext,
    consumer: ConsumerAddress,
    work: MessageHandler,
    onAcked?: (lastSequence: number, bytes: number) => void,
  ) {
    this.#log = log;
    this.#work = work;
    this.#puller = new Puller(store.jetStream, consumer, budget, {
      onMessage: (message, body) => this.#take(message, body),
      onRoom: () => this.fill(),
    });
    this.#inFlight = new InFlight(acker, {
      onAcked,
      onRoom: () => {
        if (this.#inFlight.size === 0) this.#onEmpty?.();
        this.fill();
      },
    });
  }

  get sequences(): number[] {
    return this.#inFlight.sequences;
  }

  fill(): void {
    const free = this.#freeSlots();
    if (free >= PULL_BATCH) this.#puller.pull(free);
    else if (free > 0 && free >= this.#puller.expected && !this.#isGathering) void this.#gather();
  }

  /** Called about once a second. */
  tick(now: number): void {
    this.#inFlight.keepAlive(now);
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
    const { working, size } = this.#inFlight;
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
    this.#inFlight.hurry();
    await this.#puller.drain();
    if (this.#inFlight.size > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
  }

  #take(message: Delivered, body: BodyHold): void {
    const inFlightMessage = this.#inFlight.take(message);
    this.#work.handle(message, body).then(
      (action) => this.#apply(inFlightMessage, body, action),
      (error: unknown) => this.#apply(inFlightMessage, body, afterBug(this.#log, error)),
    );
    if (this.#puller.expected === 0) this.fill();
  }

  #apply(inFlightMessage: InFlightMessage, body: BodyHold, action: AckAction): void {
    body.release();
    if (action.kind === "retry") this.#inFlight.nak(inFlightMessage, action.delayMs);
    else if (action.kind === "nak") this.#inFlight.nak(inFlightMessage, 0);
    else if (action.kind === "alreadyAcked") this.#inFlight.forget(inFlightMessage);
    else this.#inFlight.finish(inFlightMessage, action.kind);
  }
}
