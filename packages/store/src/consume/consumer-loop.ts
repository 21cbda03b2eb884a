import { setImmediate as nextTurn } from "node:timers/promises";
import type { Log } from "@millrace/runtime";
import type { Delivered } from "../nats/delivered.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { ConsumerAddress } from "../streams/consumers.ts";
import type { Acker } from "./acker.ts";
import { InFlight, type InFlightListener } from "./in-flight.ts";
import { type AckAction, type InFlightMessage, inFlightMessage } from "./in-flight-message.ts";
import type { BodyHold, PullBudget } from "./pull-budget.ts";
import { Puller } from "./puller.ts";

export interface MessageHandler {
  /**
   * How many more messages the handler would take, beside `inFlight`. It answers "closed" while
   * it could do nothing with one, as during a pause, and the open pulls are then cancelled too.
   */
  room(inFlight: number): number | "closed";
  /** Resolves to how the message is to be acknowledged. The loop sends that acknowledgement. */
  handle(message: InFlightMessage): Promise<AckAction>;
  /** Told of a redelivery that is dropped, because the handler still has that message. */
  onRedelivery?(position: number): void;
}

/** What all the loops of one process share. */
export interface ConsumerContext {
  readonly store: { readonly jetStream: JetStream };
  readonly acker: Acker;
  readonly budget: PullBudget;
  readonly log: Log;
}

/** The messages in flight for one consumer on one replica, unless its policy says otherwise. */
export const DEFAULT_CONCURRENCY = 64;
/** This many messages may await their ack's confirmation without counting as in flight. */
const UNCONFIRMED_ACKS = DEFAULT_CONCURRENCY;
/** Messages that are pulled together share their reads and writes, here and in the server. */
const PULL_BATCH = DEFAULT_CONCURRENCY / 2;
/** In turns of the event loop, which take no time unless this process is the bottleneck. */
const GATHER_TURNS = 4;
const AFTER_BUG_DELAY_MS = 5_000;

/** A handler that throws has a bug. Its message is kept, and comes again a little later. */
export function nakAfterBug(log: Log, err: unknown): AckAction {
  log.error({ err }, `a delivery broke off and will be repeated: ${String(err)}`);
  return { kind: "nak", delayMs: AFTER_BUG_DELAY_MS };
}

/**
 * Pulls one consumer's messages, gives each to a handler, and acknowledges it as the handler says.
 * Each loop has its own limit on messages in flight, so one that hangs holds up no other.
 */
export class ConsumerLoop {
  readonly #log: Log;
  readonly #handler: MessageHandler;
  readonly #puller: Puller;
  readonly #inFlight: InFlight;
  #isGathering = false;
  #isStopping = false;
  #drained: Promise<void> | undefined;
  #onEmpty: (() => void) | undefined;

  constructor(
    { store, acker, budget, log }: ConsumerContext,
    consumer: ConsumerAddress,
    handler: MessageHandler,
    onAcked?: InFlightListener["onAcked"],
  ) {
    this.#log = log;
    this.#handler = handler;
    this.#puller = new Puller(store.jetStream, consumer, budget, {
      onMessage: (delivered, hold) => this.#receive(delivered, hold),
      onRoom: () => this.pull(),
    });
    this.#inFlight = new InFlight(acker, {
      onAcked,
      onRoom: () => {
        if (this.#inFlight.size === 0) this.#onEmpty?.();
        this.pull();
      },
    });
  }

  /** The messages that this replica holds. */
  get messages(): InFlightMessage[] {
    return this.#inFlight.messages;
  }

  /** Asks for more messages, if the handler has room. It is cheap, and safe to call at any time. */
  pull(): void {
    const room = this.#room();
    if (room >= PULL_BATCH) this.#puller.pull(room);
    else if (room > 0 && room >= this.#puller.expected && !this.#isGathering) void this.#gather();
  }

  /** Must be called about once a second. */
  tick(nowMs: number): void {
    this.#inFlight.keepAlive(nowMs);
    this.#puller.forgetOverdue(nowMs);
  }

  /** The server has forgotten the pulls that were made on the old connection. */
  reconnected(): void {
    this.#puller.forgetOverdue(Number.POSITIVE_INFINITY);
    this.pull();
  }

  /** Pulls nothing more, and resolves when every message in flight has been acknowledged. */
  drain(): Promise<void> {
    this.#isStopping = true;
    return (this.#drained ??= this.#drain());
  }

  #receive(delivered: Delivered, hold: BodyHold): void {
    // JetStream redelivers a message when it has not heard from us, as after a freeze.
    if (this.#inFlight.has(delivered.sequence)) {
      hold.release();
      this.#handler.onRedelivery?.(delivered.position);
    } else {
      const message = inFlightMessage(delivered, hold);
      this.#inFlight.add(message);
      this.#handle(message);
    }
    if (this.#puller.expected === 0) this.pull();
  }

  #handle(message: InFlightMessage): void {
    this.#handler.handle(message).then(
      (action) => this.#inFlight.acknowledge(message, action),
      (error: unknown) => this.#inFlight.acknowledge(message, nakAfterBug(this.#log, error)),
    );
  }

  /** The handler's room, less the messages that open pulls may still bring. */
  #room(): number {
    if (this.#isStopping) return 0;
    const { working, size } = this.#inFlight;
    const room = this.#handler.room(Math.max(working, size - UNCONFIRMED_ACKS));
    if (room !== "closed") return room - this.#puller.expected;
    this.#puller.cancel();
    return 0;
  }

  /** Waits a moment for more messages to finish, so that one pull can ask for a larger batch. */
  async #gather(): Promise<void> {
    this.#isGathering = true;
    for (let turn = 0; turn < GATHER_TURNS; turn++) await nextTurn();
    this.#isGathering = false;
    const room = this.#room();
    if (room > 0) this.#puller.pull(room);
  }

  async #drain(): Promise<void> {
    this.#inFlight.prepareToStop();
    await this.#puller.drain();
    if (this.#inFlight.size > 0) await new Promise<void>((resolve) => (this.#onEmpty = resolve));
  }
}
