import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import type { EventTracker } from "./event-tracker.ts";
import { FIRST_IN_BURST, isKeyed, isResent } from "./events.ts";
import type { Send } from "./history.ts";
import type { Sender } from "./sender.ts";

const PRODUCERS = 64;
const MOST_UNDER_WAY = 3_000;
const ROOM_FOR_BURST = 2_000;
const PAUSE_MS = 50;
const PATIENT = { timeout: 180_000, interval: 20 };

/**
 * Sends numbered events, up to a quota. An event with an idempotency key is sent until it is
 * accepted, and some are sent again later. An event without a key is sent once, whatever the
 * answer.
 */
export class Producers {
  readonly #sender: Sender;
  readonly #tally: EventTracker;
  readonly #windowMs: number;
  readonly #producing: Promise<unknown>;
  /** When each planned resend is due. */
  readonly #resends = new Map<number, number>();
  #quota = 0;
  #next = 1;
  #nextInBurst = FIRST_IN_BURST;
  #sending = 0;
  #isBursting = false;
  #isStopped = false;

  constructor(sender: Sender, tracker: EventTracker, windowMs: number) {
    this.#sender = sender;
    this.#tally = tracker;
    this.#windowMs = windowMs;
    this.#producing = Promise.all(Array.from({ length: PRODUCERS }, () => this.#produce()));
  }

  /** Lets them send until this many have been accepted in all. */
  allow(quota: number) {
    this.#quota = quota;
  }

  async accepted(least: number) {
    const patience = { ...PATIENT, message: "the events accepted" };
    await expect.poll(() => this.#tally.accepted.size, patience).toBeGreaterThanOrEqual(least);
  }

  /** Ignores the quota, for a fault that shows only while events are being written. */
  async burstDuring<Result>(fault: () => Promise<Result>) {
    this.#isBursting = true;
    try {
      return await fault();
    } finally {
      this.#isBursting = false;
    }
  }

  /** Makes the planned resends now, and waits until every keyed event has been accepted. */
  async finish() {
    this.#quota = 0;
    const left = () => {
      for (const event of this.#resends.keys()) this.#resends.set(event, 0);
      return this.#resends.size + this.#sending;
    };
    await expect.poll(left, { ...PATIENT, message: "the sends not yet accepted" }).toBe(0);
  }

  stop() {
    this.#isStopped = true;
    return this.#producing;
  }

  async #produce() {
    while (!this.#isStopped) {
      const resend = this.#takeDueResend();
      if (resend !== undefined) await this.#send(resend);
      else if (this.#hasRoom())
        await this.#sendNew(this.#isBursting ? this.#nextInBurst++ : this.#next++);
      else await sleep(PAUSE_MS);
    }
  }

  #hasRoom() {
    const { accepted, underWay } = this.#tally;
    // Lost events stay under way for ever, and must not stop the run that is to count them.
    const room = MOST_UNDER_WAY + accepted.size / 8 - underWay;
    if (this.#isBursting) return room + ROOM_FOR_BURST > 0;
    return room > 0 && accepted.size < this.#quota;
  }

  #takeDueResend() {
    const nowMs = Date.now();
    for (const [event, dueAtMs] of this.#resends) {
      if (dueAtMs > nowMs) continue;
      this.#resends.delete(event);
      return event;
    }
    return undefined;
  }

  async #sendNew(event: number) {
    // A resend comes after 0 to 90% of the dedupe window, so restarts and trimming fall in between.
    const dueAtMs = Date.now() + (this.#windowMs * (event % 10)) / 10;
    await this.#send(event);
    if (isResent(event)) this.#resends.set(event, dueAtMs);
  }

  async #send(event: number) {
    const { sends } = this.#tally.historyOf(event);
    this.#sending++;
    do {
      const send: Send = { atMs: Date.now() };
      if (await this.#sender(event, sends.push(send) - 1)) {
        send.acceptedAtMs = Date.now();
        this.#tally.accepted.add(event);
        break;
      }
      await sleep(PAUSE_MS);
    } while (isKeyed(event) && !this.#isStopped);
    this.#sending--;
  }
}
