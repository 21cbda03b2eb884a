import { hasFlowControl } from "@millrace/model";
import type { ConsumerAddress, Delivered } from "@millrace/store";
import type { Checkpoint, Permit } from "../checkpoint.ts";
import type { Depot } from "../depot.ts";
import { HAND_BACK, type LaneWork, SETTLED, type Settlement, SLOTS } from "../lane.ts";
import type { Job } from "./job.ts";
import { Order } from "./order.ts";
import { Throttle } from "./throttle.ts";

/** Decides when each of a consumer's events is worked on: at once, in its turn, or in its order. */
export class Scheduler implements LaneWork {
  readonly #checkpoint: Checkpoint;
  readonly #job: Job;
  readonly #throttle: Throttle;
  readonly #order: Order;
  /** By sequence. */
  readonly #inHand = new Set<number>();

  constructor(depot: Depot, consumer: ConsumerAddress, checkpoint: Checkpoint, job: Job) {
    this.#checkpoint = checkpoint;
    this.#job = job;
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

  async handle(message: Delivered): Promise<Settlement> {
    const { sequence, position } = message;
    // JetStream hands an event out again if it has not heard from us, as after a freeze.
    if (this.#inHand.has(sequence)) {
      this.#order.sawRepeat(position);
      return SETTLED;
    }
    this.#inHand.add(sequence);
    try {
      return await this.#schedule(message);
    } finally {
      this.#inHand.delete(sequence);
    }
  }

  async #schedule(message: Delivered): Promise<Settlement> {
    const { term } = this.#checkpoint;
    const permit = await this.#checkpoint.clear();
    if (permit === undefined) return HAND_BACK;
    if (this.#job.skips?.(message, permit)) return { kind: "delivered" };

    const route = permit.policy.action;
    if (route.ordered) return this.#order.join(message, await this.#job.lineOf(message), term);
    const run = (fresh: Permit): Promise<Settlement> =>
      this.#job.run(message, message.count, fresh);
    return hasFlowControl(route) ? this.#throttle.inTurn(run) : this.#throttle.atOnce(run(permit));
  }
}
