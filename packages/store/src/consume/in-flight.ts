import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { TransientMap } from "@millrace/runtime";
import { ACK_WAIT_MS } from "../streams/consumers.ts";
import type { Acker, FinalAck } from "./acker.ts";
import {
  type AckAction,
  type Confirmation,
  type InFlightMessage,
  NAK,
} from "./in-flight-message.ts";

interface PendingAck extends FinalAck {
  readonly message: InFlightMessage;
  readonly confirmation: Confirmation | undefined;
}

export interface InFlightListener {
  /** {@link InFlight.size} or {@link InFlight.working} has fallen. */
  onRoom(): void;
  /** A group of messages has been finished with an ack or a term. */
  onAcked?(lastSequence: number, bytes: number): void;
}

const KEEP_ALIVE_MS = ACK_WAIT_MS / 4;
const RESEND_ACK_MS = 250;

/**
 * The unacknowledged messages that this replica holds of one consumer. {@link acknowledge} is the
 * only way for one to leave. Acks that come while earlier ones await confirmation go as one group.
 */
export class InFlight {
  readonly #acker: Acker;
  readonly #listener: InFlightListener;
  /** By sequence, the messages that a handler still has, or still waits for. */
  readonly #working = new TransientMap<number, InFlightMessage>();
  #pendingAcks: PendingAck[] = [];
  #size = 0;
  #isAcking = false;
  #isAnnouncing = false;
  #isStopping = false;

  constructor(acker: Acker, listener: InFlightListener) {
    this.#acker = acker;
    this.#listener = listener;
  }

  /** The number of messages, including those whose ack is not yet confirmed. */
  get size(): number {
    return this.#size;
  }

  get working(): number {
    return this.#working.size;
  }

  /** The messages for which no ack has been sent. */
  get messages(): InFlightMessage[] {
    const pending = this.#pendingAcks.map(({ message }) => message);
    return [...new Set([...this.#working.values(), ...pending])];
  }

  has(sequence: number): boolean {
    return this.#working.has(sequence);
  }

  add(message: InFlightMessage): void {
    this.#working.set(message.sequence, message);
    this.#size++;
  }

  /** Keeps JetStream from redelivering the messages that are still being worked on. */
  keepAlive(nowMs: number): void {
    for (const message of this.#working.values()) {
      if (nowMs - message.heardAtMs < KEEP_ALIVE_MS) continue;
      this.#acker.keepAlive(message);
      message.heardAtMs = nowMs;
    }
  }

  acknowledge(message: InFlightMessage, action: AckAction): void {
    message.content = undefined;
    message.hold.release();
    if (action.kind === "nak") {
      this.#acker.nak(message, action.delayMs);
      this.#working.delete(message.sequence);
      return this.#free(1);
    }

    const { kind: verb, confirmation } = action;
    if (confirmation === undefined) this.#working.delete(message.sequence);
    this.#pendingAcks.push({ ackSubject: message.ackSubject, verb, message, confirmation });
    if (!this.#isAcking || this.#isStopping) void this.#sendAcks();
    if (!this.#isAnnouncing) void this.#announceRoom();
  }

  /** From now on no ack waits for an earlier group, so a silent server costs a stop one timeout. */
  prepareToStop(): void {
    this.#isStopping = true;
    void this.#sendAcks();
  }

  /** Announces once for all that finish in this turn, or each would get a pull of its own. */
  async #announceRoom(): Promise<void> {
    this.#isAnnouncing = true;
    await nextTurn();
    this.#isAnnouncing = false;
    this.#listener.onRoom();
  }

  async #sendAcks(): Promise<void> {
    this.#isAcking = true;
    await nextTurn();
    while (this.#pendingAcks.length > 0) {
      const group = this.#pendingAcks;
      this.#pendingAcks = [];
      const isConfirmed = await this.#acker.ack(group);
      this.#afterAnswer(group, isConfirmed);
    }
    this.#isAcking = false;
  }

  /** An ack that was lost costs only a redelivery, so it is sent again only where that was asked. */
  #afterAnswer(group: readonly PendingAck[], isConfirmed: boolean): void {
    let [count, bytes, lastSequence] = [0, 0, 0];
    for (const { message, verb, confirmation } of group) {
      if (confirmation && !isConfirmed) {
        void this.#resend(message, verb, confirmation);
        continue;
      }
      if (confirmation) {
        this.#working.delete(message.sequence);
        confirmation.onEnd(true);
      }
      count++;
      bytes += message.bytes;
      lastSequence = message.sequence;
    }
    if (count > 0) this.#listener.onAcked?.(lastSequence, bytes);
    this.#free(count);
  }

  async #resend(
    message: InFlightMessage,
    kind: FinalAck["verb"],
    confirmation: Confirmation,
  ): Promise<void> {
    if (!confirmation.keepTrying()) {
      confirmation.onEnd(false);
      return this.acknowledge(message, NAK);
    }
    await sleep(RESEND_ACK_MS);
    this.acknowledge(message, { kind, confirmation });
  }

  #free(count: number): void {
    this.#size -= count;
    this.#listener.onRoom();
  }
}
