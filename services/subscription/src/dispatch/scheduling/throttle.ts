import type { FlowControl } from "@millrace/model";
import { type AckAction, DEFAULT_CONCURRENCY, NAK } from "@millrace/store";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import { RateLimiter } from "./rate-limiter.ts";
import type { RunAttempt } from "./scheduler.ts";

/** A long wait is taken in parts, so that a new policy or a stop is noticed. */
const RECHECK_MS = 250;
/** How many seconds' worth of calls may wait in memory. The rest stay in their channel. */
const SECONDS_PREFETCHED = 2;

/** Starts one Subscription's calls, first come first served, within its concurrency and its rate. */
export class Throttle {
  readonly #guard: Pick<DeliveryGuard, "acquire">;
  readonly #rateLimiter = new RateLimiter();
  readonly #waiting: ((turn: Parameters<RunAttempt> | undefined) => void)[] = [];
  #calls = 0;
  #isAdmitting = false;
  #onRelease: (() => void) | undefined;

  constructor(guard: Pick<DeliveryGuard, "acquire">) {
    this.#guard = guard;
  }

  get isIdle(): boolean {
    return this.#calls === 0;
  }

  /** How many events are worth pulling: those that can be called now, or within a few seconds. */
  capacity({ concurrency = DEFAULT_CONCURRENCY, rateLimit }: FlowControl): number {
    if (rateLimit === undefined) return concurrency;
    return Math.min(concurrency, this.#calls + Math.ceil(rateLimit * SECONDS_PREFETCHED));
  }

  /** Runs `work` when the limits allow, with a permit that is acquired after the wait. */
  async inTurn(work: RunAttempt): Promise<AckAction> {
    const turn = await new Promise<Parameters<RunAttempt> | undefined>((admit) => {
      this.#waiting.push(admit);
      if (!this.#isAdmitting) void this.#admitAll();
    });
    return turn ? work(...turn).finally(this.#release) : NAK;
  }

  /** A call with no limit is counted too, as a limit may come while it is under way. */
  atOnce(work: Promise<AckAction>): Promise<AckAction> {
    this.#calls++;
    work.then(this.#release, this.#release);
    return work;
  }

  readonly #release = (): void => {
    this.#calls--;
    this.#onRelease?.();
  };

  async #admitAll(): Promise<void> {
    this.#isAdmitting = true;
    while (this.#waiting.length > 0) {
      // The permit covers only those that were waiting before it was asked for.
      const covered = this.#waiting.length;
      const askedMs = performance.now();
      const permit = await this.#guard.acquire();
      const fencingMs = performance.now() - askedMs;
      if (permit === undefined) {
        for (const refuse of this.#waiting.splice(0, covered)) refuse(undefined);
        continue;
      }
      const limits = permit.policy.action;
      for (let left = covered; left > 0 && this.#mayStart(limits); left--) {
        this.#calls++;
        const refundRate = this.#rateLimiter.started(
          limits.rateLimit,
          performance.now(),
          fencingMs,
        );
        this.#waiting.shift()?.([permit, refundRate]);
      }
      if (this.#waiting.length > 0) await this.#untilNext(limits);
    }
    this.#isAdmitting = false;
  }

  #mayStart({ concurrency = DEFAULT_CONCURRENCY, rateLimit }: FlowControl): boolean {
    return this.#calls < concurrency && this.#rateLimiter.dueMs(rateLimit) <= performance.now();
  }

  /** Waits until a call may start. The end of an attempt frees a place, and may refund its rate. */
  async #untilNext(limits: FlowControl): Promise<void> {
    const { concurrency = DEFAULT_CONCURRENCY, rateLimit } = limits;
    const recheckAtMs = performance.now() + RECHECK_MS;
    while (!this.#mayStart(limits) && performance.now() < recheckAtMs) {
      const dueMs = this.#calls < concurrency ? this.#rateLimiter.dueMs(rateLimit) : recheckAtMs;
      await this.#untilRelease(Math.ceil(Math.min(dueMs, recheckAtMs) - performance.now()));
    }
  }

  #untilRelease(atMostMs: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, atMostMs);
      this.#onRelease = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
