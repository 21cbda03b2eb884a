import { fromNats, type HeaderList, type Reading } from "@millrace/events";
import { type Floor, hasFlowControl, MIB } from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import {
  type Baggage,
  baggageOf,
  type ConsumerAddress,
  type Delivered,
  withRoomForError,
} from "@millrace/store";
import { attempt } from "./attempt.ts";
import { Burials } from "./burials.ts";
import type { Checkpoint, Permit } from "./checkpoint.ts";
import type { Arrival } from "./courier.ts";
import type { Depot } from "./depot.ts";
import type { Clearance } from "./fence.ts";
import { deliveryKey } from "./keys.ts";
import { HAND_BACK, type LaneWork, type Settlement, SLOTS } from "./lane.ts";
import { type Observer, traced } from "./observer.ts";
import { Order } from "./pacing/order.ts";
import { Throttle } from "./pacing/throttle.ts";
import { finalSetback, judge } from "./verdict.ts";

const UNREADABLE: Reading = { kind: "invalid", message: "its NATS headers are not valid" };
const REPLY_BUDGET_BYTES = 16 * MIB;
const LAST_HOP = 255;
const LOOPING = `the event has been through ${LAST_HOP} deliveries, so it is taken to be in a loop`;

/** What names one delivery, and what travels with it. */
interface Papers {
  /** With this hop already counted. */
  readonly baggage: Baggage;
  readonly key: string;
  readonly idempotencyKey: string;
  readonly traceContext: HeaderList;
}

/** Delivers one Subscription's events. */
export class EventWork implements LaneWork {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #checkpoint: Checkpoint;
  readonly #observe: Observer;
  readonly #throttle: Throttle;
  readonly #order: Order;
  readonly #burials: Burials;
  readonly #replaySubject: string;
  /** Its own, so that one subscriber's large replies keep no other's waiting. */
  readonly #replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);

  constructor(
    depot: Depot,
    floor: Floor,
    consumer: ConsumerAddress,
    checkpoint: Checkpoint,
    observe: Observer,
  ) {
    this.#depot = depot;
    this.#floor = floor;
    this.#checkpoint = checkpoint;
    this.#observe = observe;
    this.#throttle = new Throttle(checkpoint);
    this.#order = new Order(depot, consumer, checkpoint, this.#throttle, (...turn) =>
      this.#deliver(...turn),
    );
    this.#burials = new Burials(depot, floor.subscription, checkpoint.fence);
    this.#replaySubject = depot.store.layout.replay(floor.channelUid, floor.revision.uid);
  }

  room(inHand: number): number | "elsewhere" {
    const route = this.#checkpoint.lastSeen?.action;
    if (route === undefined) return this.#checkpoint.standing === "theirs" ? "elsewhere" : 0;
    // Order needs all that was handed out, so there it is the consumer that sets the bound.
    return route.ordered ? SLOTS : this.#throttle.capacity(route) - inHand;
  }

  async handle(message: Delivered): Promise<Settlement> {
    const permit = await this.#checkpoint.clear();
    if (permit === undefined) return HAND_BACK;
    if (this.#isPastCutoff(permit.policy, message)) return { kind: "delivered" };

    const route = permit.policy.action;
    if (route.ordered) return this.#order.join(message);
    const deliver = (fresh: Permit): Promise<Settlement> =>
      this.#deliver(message, message.count, fresh);
    return hasFlowControl(route)
      ? this.#throttle.inTurn(deliver)
      : this.#throttle.atOnce(deliver(permit));
  }

  /** A branch that was removed takes no new event, but still takes its own replays. */
  #isPastCutoff({ cutoff }: Clearance, { sequence, subject }: Delivered): boolean {
    return cutoff !== undefined && sequence > cutoff && subject !== this.#replaySubject;
  }

  async #deliver(delivered: Delivered, count: number, permit: Permit): Promise<Settlement> {
    const { store, cutOff } = this.#depot;
    const { subscription, channelUid, revision } = this.#floor;
    const { policy } = permit;
    const message = { headers: delivered.headers ?? [], body: delivered.body };
    const limits = withRoomForError(store.sizes, message.headers);
    const reading = delivered.headers ? fromNats(message, limits) : UNREADABLE;
    const event = reading.kind === "event" ? reading.event : undefined;

    const { carried, hops, key: failedKey } = baggageOf(message.headers);
    const position = `${channelUid}.${delivered.sequence}`;
    const observation = this.#observe({
      subscription,
      policy,
      event,
      attempt: count,
      carried,
      position,
    });
    const key = deliveryKey(revision.uid, position);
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
    if (verdict.kind === "retry") return verdict;
    return this.#burials.bury(key, {
      origin: { uid: revision.uid, step: policy.step },
      content: event ? { kind: "event", event } : { kind: "junk", message },
      failure: arrival.failure,
      baggage: { ...papers.baggage, key: papers.idempotencyKey },
      attempts: count,
      time: new Date(),
    });
  }

  #attempt(
    { policy, proofs }: Permit,
    reading: Reading,
    papers: Papers,
  ): Arrival | Promise<Arrival> {
    const { courier, store } = this.#depot;
    const route = policy.action;
    const subscriber = courier.addressOf(route.subscriber);
    // Hops come first, because a message that cannot be read can loop too, through a sink.
    if (papers.baggage.hops > LAST_HOP) return finalSetback("loop", subscriber, 508, LOOPING);
    if (reading.kind !== "event")
      return finalSetback("malformed", subscriber, 400, reading.message);

    return this.#replyBudget.during((reserve) =>
      attempt(courier, {
        ...papers,
        event: reading.event,
        route,
        proofs,
        reserve,
        isFilter: policy.role === "filter",
        namespace: this.#floor.subscription.namespace,
        limits: store.sizes,
        isOutdated: () => this.#checkpoint.fence.lastSeen !== policy,
      }),
    );
  }
}
