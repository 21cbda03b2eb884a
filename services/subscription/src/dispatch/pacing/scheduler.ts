import { hasFlowControl } from "@millrace/model";
import type { BodyHold, ConsumerAddress, Delivered } from "@millrace/store";
import type { Checkpoint, Permit } from "../checkpoint.ts";
import type { Depot } from "../depot.ts";
import { HAND_BACK, type LaneWork, SETTLED, type Settlement, SLOTS } from "../lane.ts";
import { Attempts } from "../retrying/attempts.ts";
import type { Job } from "./job.ts";
import { Order } from "./order.ts";
import { Throttle } from "./throttle.ts";

/** Decides when each of a consumer's events is worked on: at once, in its turn, or in its order. */
export class Scheduler implements LaneWork {
  readonly #checkpoint: Checkpoint;
  readonly #job: Job;
  readonly #throttle: Throttle;
  readonly #order: Order;
  readonly #attempts: Attempts;
  /** By sequence. */
  readonly #inHand = new Set<number>();

  constructor(depot: Depot, consumer: ConsumerAddress, checkpoint: Checkpoint, job: Job) {
    this.#checkpoint = checkpoint;
    this.#job = job;
    this.#attempts = new Attempts(depot, consumer, checkpoint.fence);
    this.#throttle = new Throttle(checkpoint);
    this.#order = new Order(depot, consumer, checkpoint, this.#throttle, job);
  }

  /** Whether no call is under way. */
  get isIdle(): boolean {
    return this.#throttle.isIdle;
  }

  room(inHand: number): number | "closed" {
    const route = this.#checkpoint.lastSeen?.action;
    // A new policy is only a read away, and the pulls that are open will do for it.
    if (route === undefined) return this.#checkpoint.fence.isBehind ? 0 : "closed";
    // Order needs all that was handed out, so there it is the consumer that sets the bound.
    return route.ordered ? SLOTS : this.#throttle.capacity(route) - inHand;
  }

  /** Not `async`: a function that awaited here would keep the body while the event waits in order. */
  handle(message: Delivered, body: BodyHold): Promise<Settlement> {
    const { sequence, position } = message;
    // JetStream hands an event out again if it has not heard from us, as after a freeze.
    if (this.#inHand.has(sequence)) {
      this.#order.sawRepeat(position);
      return Promise.resolve(SETTLED);
    }
    this.#inHand.add(sequence);
    return this.#schedule(message, body).finally(() => this.#inHand.delete(sequence));
  }

  async #schedule(message: Delivered, body: BodyHold): Promise<Settlement> {
    const { term, fence } = this.#checkpoint;
    // Order counts attempts in memory, and needs its events in the order that they came.
    const wasOrdered = fence.lastSeen?.action.ordered === true;
    const earlier =
      message.count > 1 && !wasOrdered ? await this.#attempts.before(message) : undefined;
    const permit = await this.#checkpoint.clear();
    if (permit === undefined) return HAND_BACK;
    if (this.#job.skips?.(message, permit)) return { kind: "delivered" };

    if (permit.policy.action.ordered) {
      return this.#order.join(message, body, await this.#job.lineOf(message), term);
    }
    if (earlier && this.#attempts.isEarly(earlier, permit.policy)) {
      return this.#attempts.wait(message.sequence, earlier);
    }
    const settlement = await this.#attempt(message, (earlier?.attempts ?? 0) + 1, permit);
    const isFirstAndLast = earlier === undefined && settlement.kind !== "retry";
    return isFirstAndLast
      ? settlement
      : this.#attempts.after(message.sequence, earlier, settlement);
  }

  #attempt(message: Delivered, attempt: number, permit: Permit): Promise<Settlement> {
    const run = (fresh: Permit): Promise<Settlement> => this.#job.run(message, attempt, fresh);
    const isThrottled = hasFlowControl(permit.policy.action);
    return isThrottled ? this.#throttle.inTurn(run) : this.#throttle.atOnce(run(permit));
  }
}
