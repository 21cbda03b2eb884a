import { backoffMs, displayName, type Floor, type RetryPolicy } from "@millrace/model";
import { type Delivered, readLetter } from "@millrace/store";
import { plainly } from "./calling/courier.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Depot } from "./depot.ts";
import { deliveryKeys } from "./keys.ts";
import { HAND_BACK, type LaneWork, type Settlement, SLOTS } from "./lane.ts";
import { traced } from "./watching/observer.ts";
import { judge } from "./calling/verdict.ts";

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
  readonly #checkpoint: Checkpoint;

  constructor(depot: Depot, floor: Floor, checkpoint: Checkpoint) {
    this.#depot = depot;
    this.#floor = floor;
    this.#checkpoint = checkpoint;
  }

  room(inHand: number): number {
    return this.#checkpoint.lastSeen?.action.deadLetterSink ? SLOTS - inHand : 0;
  }

  async handle(delivered: Delivered): Promise<Settlement> {
    const permit = await this.#checkpoint.clear();
    if (permit === undefined) return HAND_BACK;
    const { policy, proofs } = permit;
    const route = policy.action;
    const sink = route.deadLetterSink;
    const later = { kind: "retry", delayMs: backoffMs(SINK_RETRIES, delivered.count) } as const;
    if (sink === undefined) return later;

    const { courier, store, log, observe } = this.#depot;
    const { subscription } = this.#floor;
    const letter = readLetter({ headers: delivered.headers ?? [], body: delivered.body });
    // Sending it back into the mesh would only go on with the loop.
    if (letter.reason === "loop" && sink.kind === "mesh") return { kind: "dead" };

    const { event, baggage } = letter;
    const position = `letter.${delivered.sequence}`;
    const observation = observe({
      subscription,
      policy,
      event,
      attempt: delivered.count,
      toSink: true,
      carried: baggage.carried,
      position: `${policy.revision.uid}.${position}`,
    });
    const keyOf = deliveryKeys(this.#depot.store, policy.revision.uid, "letters");
    const arrival = await courier.take(
      sink,
      {
        event,
        baggage: { carried: traced(baggage.carried, observation), hops: baggage.hops },
        key: position,
        idempotencyKey: keyOf({ ...delivered, headers: undefined }),
        route,
        proofs,
        isOutdated: () => this.#checkpoint.fence.lastSeen !== policy,
      },
      plainly(subscription.namespace),
    );
    if (arrival.kind !== "setback") {
      observation.end(arrival);
      if (arrival.kind === "interrupted") return later;
      await store.shelves.markTaken(delivered);
      return { kind: "delivered" };
    }

    const { code } = arrival.failure;
    const retries = { ...SINK_RETRIES, retryAfterMaxMs: route.retryAfterMaxMs };
    // A full channel is a 429 too, and unlike a reply, a letter can wait for room without end.
    const retryable = arrival.retryable || code === 429;
    const verdict = judge(retries, delivered.count, { ...arrival, retryable });
    observation.end({ ...arrival, verdict });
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
