import type { HeaderList, Reading } from "@millrace/events";
import { type Floor, MIB } from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import type { Baggage, Delivered } from "@millrace/store";
import { attempt } from "./calling/attempt.ts";
import { Burials } from "./burials.ts";
import type { Permit } from "./checkpoint.ts";
import type { Arrival } from "./calling/courier.ts";
import type { Depot } from "./depot.ts";
import type { Fence } from "./fence.ts";
import { checkHops } from "./hops.ts";
import { deliveryKeys, type Keyed } from "./keys.ts";
import { HAND_BACK, type Settlement } from "./lane.ts";
import { type Observer, traced } from "./watching/observer.ts";
import type { OpenCalls } from "./watching/open-calls.ts";
import { type Job, partitionOf } from "./pacing/job.ts";
import { unpack } from "./unpack.ts";
import { finalSetback, judge } from "./calling/verdict.ts";

/** A `Retry-After` can be any number, and what is stored must be one that JSON can hold. */
const LONGEST_ASK_MS = Number.MAX_SAFE_INTEGER;
const REPLY_BUDGET_BYTES = 16 * MIB;

/** What names one delivery, and what travels with it. */
interface Papers {
  /** With this hop already counted. */
  readonly baggage: Baggage;
  readonly key: string;
  readonly idempotencyKey: string;
  readonly traceContext: HeaderList;
}

/** Delivers one Subscription's events. */
export class Delivery implements Job {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;
  readonly #observe: Observer;
  readonly #openCalls: OpenCalls;
  readonly #burials: Burials;
  readonly #replaySubject: string;
  readonly #keyOf: (message: Keyed) => string;
  /** Its own, so that one subscriber's large replies keep no other's waiting. */
  readonly #replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);

  constructor(depot: Depot, floor: Floor, fence: Fence, observe: Observer, openCalls: OpenCalls) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = fence;
    this.#observe = observe;
    this.#openCalls = openCalls;
    this.#burials = new Burials(depot, floor.subscription, fence);
    this.#keyOf = deliveryKeys(depot.store, floor.revision.uid, floor.channelUid);
    this.#replaySubject = depot.store.layout.replay(floor.channelUid, floor.revision.uid);
  }

  /** A branch that was removed takes no new event, but still takes its own replays. */
  skips({ sequence, subject }: Delivered, { policy: { cutoff } }: Permit): boolean {
    return cutoff !== undefined && sequence > cutoff && subject !== this.#replaySubject;
  }

  lineOf(delivered: Delivered): string {
    return partitionOf(unpack(delivered, this.#depot.store).event);
  }

  async run(delivered: Delivered, count: number, permit: Permit): Promise<Settlement> {
    const { store, cutOff } = this.#depot;
    const { subscription, channelUid, revision } = this.#floor;
    const { policy } = permit;
    const { reading, event, content, baggage } = unpack(delivered, store);

    const { carried, hops, key: failedKey } = baggage;
    const position = `${channelUid}.${delivered.sequence}`;
    const observation = this.#observe({
      subscription,
      policy,
      event,
      attempt: count,
      carried,
      position,
    });
    const key = this.#keyOf(delivered);
    const papers: Papers = {
      baggage: { carried: traced(carried, observation), hops: hops + 1 },
      key,
      // A producer can write any header, but only a replay comes on this subject.
      idempotencyKey: (delivered.subject === this.#replaySubject && failedKey) || key,
      traceContext: observation.traceContext ?? [],
    };

    const arrival = await this.#attempt(permit, reading, papers);
    if (arrival.kind === "taken") {
      observation.end(arrival);
      return { kind: "delivered" };
    }
    // A call that we broke off ourselves is no failure of the subscriber's.
    if (arrival.kind === "interrupted" || cutOff.aborted) {
      observation.end({ kind: "interrupted" });
      return HAND_BACK;
    }

    const verdict = judge(policy.action, count, arrival);
    observation.end({ ...arrival, verdict });
    if (verdict.kind === "retry") {
      return {
        ...verdict,
        askedMs: Math.min(Math.ceil(arrival.retryAfterMs ?? 0), LONGEST_ASK_MS),
      };
    }
    const death = {
      origin: { uid: revision.uid, step: policy.step },
      content,
      failure: arrival.failure,
      baggage: { ...papers.baggage, key: papers.idempotencyKey },
      attempts: count,
      time: new Date(),
    };
    return this.#burials.bury(key, death, observation, policy.action.concurrency);
  }

  #attempt(
    { policy, proofs }: Permit,
    reading: Reading,
    papers: Papers,
  ): Arrival | Promise<Arrival> {
    const { courier, store } = this.#depot;
    const route = policy.action;
    const subscriber = courier.addressOf(route.subscriber);
    const looping = checkHops(papers.baggage.hops, subscriber);
    if (looping) return looping;
    if (reading.kind !== "event")
      return finalSetback("malformed", subscriber, 400, reading.message);

    // Field by field: spreading an object here would cost a twentieth of all the work.
    return this.#replyBudget.during((reserve) =>
      attempt(courier, {
        baggage: papers.baggage,
        key: papers.key,
        idempotencyKey: papers.idempotencyKey,
        traceContext: papers.traceContext,
        event: reading.event,
        route,
        proofs,
        reserve,
        needsNoReply: policy.role === "filter" || this.#floor.subscription.kind === "Trigger",
        namespace: this.#floor.subscription.namespace,
        limits: store.sizes,
        isOutdated: () => this.#fence.lastSeen !== policy,
        openCalls: this.#openCalls,
      }),
    );
  }
}
