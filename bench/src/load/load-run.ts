import { setTimeout as sleep } from "node:timers/promises";
import { nowMs } from "./clock.ts";
import type { EventShape } from "./event.ts";
import { CONNECTIONS, openSender, type Sender } from "./sender.ts";
import type { Subscriber } from "./subscriber.ts";
import { Tally } from "./arrival-counter.ts";

/** The way through one contender. */
export interface Course {
  readonly address: URL;
  readonly subscriber: Subscriber;
  readonly shape: EventShape;
  /** The most events that may have been sent and not have arrived. */
  readonly window: number;
  /** How long nothing may happen before what is missing counts as lost. */
  readonly patienceMs: number;
}

const POLL_MS = 10;

// No id is used twice, so a late repeat cannot stand in for a lost event.
let nextId = 0;

/** The events of one turn, from the sender to the subscriber. */
export class Flight {
  readonly tally = new Tally(nextId);
  lastArrivalMs = NaN;
  /** Asked whenever there is room for another event. */
  wantsMore: () => boolean = () => false;
  onSent: ((index: number) => void) | undefined;
  onArrival: ((index: number) => void) | undefined;
  readonly #course: Course;
  #sender: Sender | undefined;
  #failure: Error | undefined;

  private constructor(course: Course) {
    this.#course = course;
  }

  static async run<T>(course: Course, body: (flight: Flight) => Promise<T>): Promise<T> {
    const flight = new Flight(course);
    const onFailure = (error: Error): void => void (flight.#failure ??= error);
    const onAccepted = (): void => flight.send();
    flight.#sender = await openSender(course.address, course.shape, { onAccepted, onFailure });
    course.subscriber.listener = { onEvent: (id) => flight.#arrive(id), onFailure };
    try {
      return await body(flight);
    } finally {
      course.subscriber.listener = undefined;
      flight.#sender.close();
      nextId += flight.tally.sent;
    }
  }

  /** Sends for as long as there is room and more is wanted. */
  send(): void {
    const { tally } = this;
    while (this.#sender?.free && tally.inFlight < this.#course.window && this.wantsMore()) {
      this.onSent?.(tally.sent);
      this.#sender.send(tally.issue());
    }
  }

  /** Resolves when `count` events have been sent, and all that were sent have been accepted. */
  accepted(count = 0): Promise<void> {
    return this.#until(() => this.tally.sent >= count && this.#sender?.free === CONNECTIONS);
  }

  /** Resolves when no more are wanted, and all have been accepted and have arrived. */
  async landed(): Promise<void> {
    await this.#until(() => !this.wantsMore() && this.tally.inFlight === 0);
    await this.accepted();
  }

  #arrive(id: number): void {
    try {
      if (!this.tally.record(id)) return;
    } catch (error) {
      this.#failure ??= error as Error;
      return;
    }
    this.lastArrivalMs = nowMs();
    this.onArrival?.(id - this.tally.firstId);
    this.send();
  }

  /** For when all is sent and the rest takes long: the relay would close idle connections. */
  hangUp(): void {
    this.#sender?.close();
  }

  async #until(isDone: () => boolean): Promise<void> {
    const { tally } = this;
    let progress = -1;
    let progressMs = 0;
    for (;;) {
      if (this.#failure) throw this.#failure;
      if (isDone()) return;
      if (tally.sent + tally.arrived > progress) {
        progress = tally.sent + tally.arrived;
        progressMs = nowMs();
      } else if (nowMs() - progressMs > this.#course.patienceMs) {
        throw new Error(tally.inFlight > 0 ? tally.describeMissing() : "a send got no answer");
      }
      await sleep(POLL_MS);
    }
  }
}
