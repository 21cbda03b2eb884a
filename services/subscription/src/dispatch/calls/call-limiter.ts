import { setTimeout as sleep } from "node:timers/promises";
import type { FlowControl } from "@millrace/model";
import { RateLimiter } from "../scheduling/rate-limiter.ts";

/** A long wait is taken in parts, so that a pause or a stop is noticed. */
const RECHECK_MS = 250;

/**
 * Applies `concurrency` and `rateLimit` to one of a step's several calls, over all of its events. The
 * step's lease makes this replica the only one that calls.
 */
export class CallLimiter {
  readonly #rateLimiter = new RateLimiter();
  #queue: Promise<unknown> = Promise.resolve();
  #calls = 0;
  #onRelease: (() => void) | undefined;

  /** Resolves to whether the call may start. If so, call {@link release} when it has ended. */
  acquire(limits: FlowControl, isWanted: () => boolean): Promise<boolean> {
    const turn = this.#queue.then(() => this.#waitForRoom(limits, isWanted));
    this.#queue = turn;
    return turn;
  }

  release(): void {
    this.#calls--;
    this.#onRelease?.();
  }

  async #waitForRoom(limits: FlowControl, isWanted: () => boolean): Promise<boolean> {
    const { concurrency = Number.POSITIVE_INFINITY, rateLimit } = limits;
    while (isWanted()) {
      const waitMs = this.#rateLimiter.dueMs(rateLimit) - performance.now();
      if (this.#calls >= concurrency) await new Promise<void>((wake) => (this.#onRelease = wake));
      else if (waitMs > 0) await sleep(Math.min(waitMs, RECHECK_MS));
      else {
        this.#rateLimiter.started(rateLimit, performance.now());
        this.#calls++;
        return true;
      }
    }
    return false;
  }
}
