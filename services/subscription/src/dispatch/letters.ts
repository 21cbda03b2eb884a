import { backoffMs, displayName, type Floor, type RetryPolicy } from "@millrace/model";
import { type Delivered, readLetter } from "@millrace/store";
import type { Depot } from "./depot.ts";
import type { Fence } from "./fence.ts";
import { logDelivery } from "./journal.ts";
import { HAND_BACK, type LaneWork, type Settlement } from "./lane.ts";
import { judge } from "./verdict.ts";

/** A sink is tried until it answers, whatever the Subscription's own retries are. */
const SINK_RETRIES: RetryPolicy = {
  retry: Number.POSITIVE_INFINITY,
  backoffPolicy: "exponential",
  backoffDelayMs: 200,
  backoffMaxMs: 10_000,
  retryAfterMaxMs: 0,
};

/** Takes one Subscription's stored dead letters to its sink. */
export class LetterWork implements LaneWork {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;

  constructor(depot: Depot, floor: Floor, fence: Fence) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = fence;
  }

  isOpen(): boolean {
    return this.#fence.lastSeen?.action.deadLetterSink !== undefined;
  }

  async handle(delivered: Delivered): Promise<Settlement> {
    const policy = await this.#fence.clear();
    if (policy === undefined) return HAND_BACK;
    const route = policy.action;
    const sink = route.deadLetterSink;
    const later = { kind: "retry", delayMs: backoffMs(SINK_RETRIES, delivered.count) } as const;
    if (sink === undefined) return later;

    const { courier, store, log, deliveryLog } = this.#depot;
    const { subscription } = this.#floor;
    const letter = readLetter({ headers: delivered.headers ?? [], body: delivered.body });
    // Sending it back into the mesh would only go on with the loop.
    if (letter.reason === "loop" && sink.kind === "mesh") return { kind: "dead" };

    const { carried, hops } = letter.baggage;
    const arrival = await courier.take(sink, {
      event: letter.event,
      baggage: { carried, hops },
      key: `letter.${delivered.sequence}`,
      route,
      headers: [["kn-namespace", subscription.namespace]],
      isOutdated: () => this.#fence.lastSeen !== policy,
    });
    if (arrival.kind === "interrupted") return later;
    const entry = {
      subscription,
      policy,
      event: letter.event,
      attempt: delivered.count,
      toSink: true,
    };
    if (arrival.kind === "taken") {
      if (deliveryLog) logDelivery(deliveryLog, entry, arrival);
      await store.shelves.markTaken(delivered);
      return { kind: "delivered" };
    }

    const { code } = arrival.failure;
    const retries = { ...SINK_RETRIES, retryAfterMaxMs: route.retryAfterMaxMs };
    // A full channel is a 429 too, and unlike a reply, a letter can wait for room without end.
    const retryable = arrival.retryable || code === 429;
    const verdict = judge(retries, delivered.count, { ...arrival, retryable });
    if (deliveryLog) logDelivery(deliveryLog, entry, { ...arrival, verdict });
    if (verdict.kind === "dead") {
      const letterId = delivered.sequence;
      log.warn(
        { subscription, letterId, code },
        `${displayName(subscription)}: its sink refused dead letter ${letterId} (${code}), which stays stored`,
      );
    }
    return verdict;
  }
}
