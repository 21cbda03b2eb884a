import { setTimeout as sleep } from "node:timers/promises";
import { ArrivalCounter } from "./arrival-counter.ts";
import { nowMs } from "./clock.ts";
import type { EventShape } from "./event.ts";
import { openSender, type Sender } from "./sender.ts";
import type { Subscriber } from "./subscriber.ts";

/** Where a load sends its events, where they arrive, and the limits on it. */
export interface LoadTarget {
  readonly address: URL;
  readonly subscriber: Subscriber;
  readonly shape: EventShape;
  readonly connections?: number;
  /** The most events that may have been sent and not have arrived. */
  readonly window: number;
  /** How long nothing may happen before what is missing counts as lost. */
  readonly timeoutMs: number;
}

const POLL_MS = 10;

// No id is used twice, so a late repeat cannot stand in for a lost event.
let nextId = 0;

/** Sends the events of one turn, and tracks them until they reach the subscriber. */
export class LoadRun {
  readonly counter = new ArrivalCounter(nextId);
  lastArrivalMs = NaN;
  /** Asked whenever there is room for another event. */
  wantsMore: () => boolean = () => false;
  onSent: ((index: number) => void) | undefined;
  onArrival: ((index: number) => void) | undefined;
  readonly #loadTarget: LoadTarget;
  #sender: Sender | undefined;
  #failure: Error | undefined;

  private constructor(loadTarget: LoadTarget) {
    this.#loadTarget = loadTarget;
  }

  static async run<T>(loadTarget: LoadTarget, body: (run: LoadRun) => Promise<T>): Promise<T> {
    const run = new LoadRun(loadTarget);
    const onFailure = (error: Error): void => void (run.#failure ??= error);
    const onAccepted = (): void => run.send();
    const { address, shape, connections } = loadTarget;
    run.#sender = await openSender(address, shape, { onAccepted, onFailure }, connections);
    loadTarget.subscriber.listener = { onEvent: (id) => run.#arrive(id), onFailure };
    try {
      return await body(run);
    } finally {
      loadTarget.subscriber.listener = undefined;
      run.#sender.close();
      nextId += run.counter.sent;
    }
  }

  /** Sends for as long as there is room and more is wanted. */
  send(): void {
    const { counter } = this;
    while (this.#sender?.free && counter.inFlight < this.#loadTarget.window && this.wantsMore()) {
      this.onSent?.(counter.sent);
      this.#sender.send(counter.issue());
    }
  }

  /** Resolves when `count` events have been sent, and all that were sent have been accepted. */
  accepted(count = 0): Promise<void> {
    return this.#until(() => this.counter.sent >= count && this.#sender?.isIdle === true);
  }

  /** Resolves when no more are wanted, and all have been accepted and have arrived. */
  async allArrived(): Promise<void> {
    await this.#until(() => !this.wantsMore() && this.counter.inFlight === 0);
    await this.accepted();
  }

  #arrive(id: number): void {
    try {
      if (!this.counter.record(id)) return;
    } catch (error) {
      this.#failure ??= error as Error;
      return;
    }
    this.lastArrivalMs = nowMs();
    this.onArrival?.(id - this.counter.firstId);
    this.send();
  }

  /**
   * Call this if a long wait follows the last send, or the relay would close the idle connections.
   */
  closeSender(): void {
    this.#sender?.close();
  }

  async #until(isDone: () => boolean): Promise<void> {
    const { counter } = this;
    let progress = -1;
    let progressMs = 0;
    for (;;) {
      if (this.#failure) throw this.#failure;
      if (isDone()) return;
      if (counter.sent + counter.arrived > progress) {
        progress = counter.sent + counter.arrived;
        progressMs = nowMs();
      } else if (nowMs() - progressMs > this.#loadTarget.timeoutMs) {
        throw new Error(counter.inFlight > 0 ? counter.describeMissing() : "a send got no answer");
      }
      await sleep(POLL_MS);
    }
  }
}
