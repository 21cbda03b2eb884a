import { hasFlowControl } from "@millrace/model";
import type { BodyHold, ConsumerAddress, Delivered } from "@millrace/store";
import type { DeliveryGuard, Permit } from "../guard/delivery-guard.ts";
import type { DispatchContext } from "../context.ts";
import {
  NAK,
  type MessageHandler,
  ALREADY_ACKED,
  type AckAction,
  MAX_CONCURRENCY,
} from "../consumer-loop.ts";
import { AttemptCounter } from "../failure/attempt-counter.ts";
import type { Job } from "../handlers/handler.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import { Throttle } from "./throttle.ts";

/** Decides when each of a consumer's events is worked on: at once, in its turn, or in its order. */
export class Scheduler implements MessageHandler {
  readonly #guard: DeliveryGuard;
  readonly #job: Job;
  readonly #throttle: Throttle;
  readonly #order: KeyedQueue;
  readonly #attempts: AttemptCounter;
  /** By sequence. */
  readonly #inFlight = new Set<number>();

  constructor(context: DispatchContext, consumer: ConsumerAddress, guard: DeliveryGuard, job: Job) {
    this.#guard = guard;
    this.#job = job;
    this.#attempts = new AttemptCounter(context, consumer, guard.fence);
    this.#throttle = new Throttle(guard);
    this.#order = new KeyedQueue(context, consumer, guard, this.#throttle, job);
  }

  /** Whether no call is under way. */
  get isIdle(): boolean {
    return this.#throttle.isIdle;
  }

  room(inFlight: number): number | "closed" {
    const route = this.#guard.lastSeen?.action;
    // A new policy is only a read away, and the pulls that are open will do for it.
    if (route === undefined) return this.#guard.fence.isBehind ? 0 : "closed";
    // Order needs all that was handed out, so there it is the consumer that sets the bound.
    return route.ordered ? MAX_CONCURRENCY : this.#throttle.capacity(route) - inFlight;
  }

  /** Not `async`: a function that awaited here would keep the body while the event waits in order. */
  handle(message: Delivered, body: BodyHold): Promise<AckAction> {
    const { sequence, position } = message;
    // JetStream hands an event out again if it has not heard from us, as after a freeze.
    if (this.#inFlight.has(sequence)) {
      this.#order.sawRepeat(position);
      return Promise.resolve(ALREADY_ACKED);
    }
    this.#inFlight.add(sequence);
    return this.#schedule(message, body).finally(() => this.#inFlight.delete(sequence));
  }

  async #schedule(message: Delivered, body: BodyHold): Promise<AckAction> {
    const { term, fence } = this.#guard;
    // Order counts attempts in memory, and needs its events in the order that they came.
    const wasOrdered = fence.lastSeen?.action.ordered === true;
    const earlier =
      message.count > 1 && !wasOrdered ? await this.#attempts.before(message) : undefined;
    const permit = await this.#guard.acquire();
    if (permit === undefined) return NAK;
    if (this.#job.skips?.(message, permit)) return { kind: "delivered" };

    if (permit.policy.action.ordered) {
      return this.#order.join(message, body, await this.#job.queueKeyOf(message), term);
    }
    if (earlier && this.#attempts.isEarly(earlier, permit.policy)) {
      return this.#attempts.wait(message.sequence, earlier);
    }
    const action = await this.#attempt(message, (earlier?.attempts ?? 0) + 1, permit);
    const isFirstAndLast = earlier === undefined && action.kind !== "retry";
    return isFirstAndLast ? action : this.#attempts.after(message.sequence, earlier, action);
  }

  #attempt(message: Delivered, attempt: number, permit: Permit): Promise<AckAction> {
    const run = (fresh: Permit): Promise<AckAction> => this.#job.run(message, attempt, fresh);
    const isThrottled = hasFlowControl(permit.policy.action);
    return isThrottled ? this.#throttle.inTurn(run) : this.#throttle.atOnce(run(permit));
  }
}
