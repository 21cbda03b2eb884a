import { createHash } from "node:crypto";
import { fromNats, type Reading } from "@millrace/events";
import type { Floor } from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import { type Baggage, baggageOf, type Delivered, withRoomForError } from "@millrace/store";
import { type Attempt, attempt } from "./attempt.ts";
import { Burials } from "./burials.ts";
import type { Arrival } from "./courier.ts";
import type { Depot } from "./depot.ts";
import type { Clearance, Fence } from "./fence.ts";
import { logDelivery } from "./journal.ts";
import { HAND_BACK, type LaneWork, type Settlement } from "./lane.ts";
import { finalSetback, judge } from "./verdict.ts";

const UNREADABLE: Reading = { kind: "invalid", message: "its NATS headers are not valid" };
const REPLY_BUDGET_BYTES = 16 * 1024 * 1024;
const LAST_HOP = 255;
const LOOPING = `the event has been through ${LAST_HOP} deliveries, so it is taken to be in a loop`;

/** Delivers one Subscription's events. */
export class EventWork implements LaneWork {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;
  readonly #burials: Burials;
  /** Its own, so that one subscriber's large replies keep no other's waiting. */
  readonly #replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);

  constructor(depot: Depot, floor: Floor, fence: Fence) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = fence;
    this.#burials = new Burials(depot, floor.subscription, fence);
  }

  isOpen(): boolean {
    return this.#fence.lastSeen !== undefined;
  }

  async handle(delivered: Delivered): Promise<Settlement> {
    const policy = await this.#fence.clear();
    if (policy === undefined) return HAND_BACK;
    if (this.#isPastCutoff(policy, delivered)) return { kind: "delivered" };

    const { store, cutOff, deliveryLog } = this.#depot;
    const message = { headers: delivered.headers ?? [], body: delivered.body };
    const limits = withRoomForError(store.sizes, message.headers);
    const reading = delivered.headers ? fromNats(message, limits) : UNREADABLE;
    const { carried, hops, key: replayedKey } = baggageOf(message.headers);
    const baggage = { carried, hops: hops + 1 };
    const key = this.#keyOf(delivered);

    const arrival = await this.#attempt(policy, reading, baggage, key);
    // A call that we broke off ourselves is no failure of the subscriber's.
    if (arrival.kind === "interrupted" || (arrival.kind === "setback" && cutOff.aborted)) {
      return HAND_BACK;
    }

    const event = reading.kind === "event" ? reading.event : undefined;
    const entry = {
      subscription: this.#floor.subscription,
      policy,
      event,
      attempt: delivered.count,
    };
    if (arrival.kind === "taken") {
      if (deliveryLog) logDelivery(deliveryLog, entry, arrival);
      return { kind: "delivered" };
    }

    const verdict = judge(policy.action, delivered.count, arrival);
    if (deliveryLog) logDelivery(deliveryLog, entry, { ...arrival, verdict });
    if (verdict.kind === "retry") return verdict;
    return this.#burials.bury(key, {
      origin: { uid: policy.revision.uid, step: policy.step },
      content: event ? { kind: "event", event } : { kind: "junk", message },
      failure: arrival.failure,
      baggage: { ...baggage, key: replayedKey ?? key },
      attempts: delivered.count,
      time: new Date(),
    });
  }

  /** A branch that was removed takes no new event, but still takes its own replays. */
  #isPastCutoff({ cutoff, revision }: Clearance, { sequence, subject }: Delivered): boolean {
    if (cutoff === undefined || sequence <= cutoff) return false;
    return subject !== this.#depot.store.layout.replay(this.#floor.channelUid, revision.uid);
  }

  /** The position names the delivery. The event's id cannot: equal ids are separate events. */
  #keyOf({ sequence }: Delivered): string {
    const position = `${this.#floor.revision.uid}.${this.#floor.channelUid}.${sequence}`;
    return createHash("sha256").update(position).digest("base64url").slice(0, 22);
  }

  #attempt(
    policy: Clearance,
    reading: Reading,
    baggage: Baggage,
    key: string,
  ): Arrival | Promise<Arrival> {
    const { courier, store } = this.#depot;
    const route = policy.action;
    const subscriber = courier.addressOf(route.subscriber);
    // Hops come first, because a message that cannot be read can loop too, through a sink.
    if (baggage.hops > LAST_HOP) return finalSetback("loop", subscriber, 508, LOOPING);
    if (reading.kind !== "event")
      return finalSetback("malformed", subscriber, 400, reading.message);

    const given: Attempt = {
      event: reading.event,
      baggage,
      key,
      route,
      isFilter: policy.role === "filter",
      namespace: this.#floor.subscription.namespace,
      limits: store.sizes,
      isOutdated: () => this.#fence.lastSeen !== policy,
    };
    return this.#replyBudget.during((reserve) => attempt(courier, given, reserve));
  }
}
