import { hasFlowControl } from "@millrace/model";
import {
  type AckAction,
  DEFAULT_CONCURRENCY,
  type InFlightMessage,
  type MessageContent,
} from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DeliveryGuard, Permit } from "../guard/delivery-guard.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import type { RunAttempt, Scheduler } from "./scheduler.ts";
import { Throttle } from "./throttle.ts";

/** Under `ordered`, events with the same queue key are attempted one at a time. */
export type QueueKeyOf = (
  message: InFlightMessage,
  content: MessageContent,
) => string | Promise<string>;

/** Applies a policy's flow control: `concurrency` and `rateLimit` by a throttle, `ordered` by queues. */
export class EventScheduler implements Scheduler {
  readonly #guard: DeliveryGuard;
  readonly #queueKeyOf: QueueKeyOf;
  readonly #throttle: Throttle;
  readonly #queue: KeyedQueue;

  constructor({ store, log }: DispatchContext, guard: DeliveryGuard, queueKeyOf: QueueKeyOf) {
    this.#guard = guard;
    this.#queueKeyOf = queueKeyOf;
    this.#throttle = new Throttle(guard);
    this.#queue = new KeyedQueue(
      guard,
      this.#throttle,
      () => store.consumers.at(guard.consumer),
      log,
    );
  }

  /** Whether no call is under way. */
  get isIdle(): boolean {
    return this.#throttle.isIdle;
  }

  room(inFlight: number): number | "closed" {
    const route = this.#guard.lastSeen?.action;
    // A new policy is only a read away, and the pulls that are open will do for it.
    if (route === undefined) return this.#guard.fence.isBehind ? 0 : "closed";
    // The queues must hold every unacknowledged message, so the consumer's own limit bounds them.
    return route.ordered ? DEFAULT_CONCURRENCY : this.#throttle.capacity(route) - inFlight;
  }

  schedule(
    message: InFlightMessage,
    permit: Permit,
    leaseTerm: number,
    run: RunAttempt,
  ): Promise<AckAction> {
    const { action } = permit.policy;
    if (action.ordered) return this.#enqueue(message, leaseTerm, run);
    return hasFlowControl(action) ? this.#throttle.inTurn(run) : this.#throttle.atOnce(run(permit));
  }

  onRedelivery(position: number): void {
    this.#queue.onRedelivery(position);
  }

  async #enqueue(message: InFlightMessage, leaseTerm: number, run: RunAttempt): Promise<AckAction> {
    const key = await (message.content ? this.#queueKeyOf(message, message.content) : "");
    return this.#queue.add(key, message, leaseTerm, run);
  }
}
