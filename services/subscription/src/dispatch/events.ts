import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fromNats, type Reading } from "@millrace/events";
import type { Floor } from "@millrace/model";
import {
  baggageOf,
  causeOf,
  type Death,
  type Delivered,
  withRoomForError,
  writeLetter,
} from "@millrace/store";
import { attempt } from "./attempt.ts";
import type { Arrival } from "./courier.ts";
import type { Depot } from "./depot.ts";
import type { Fence } from "./fence.ts";
import { logDelivery } from "./journal.ts";
import { HAND_BACK, type LaneWork, type Settlement } from "./lane.ts";
import { finalSetback, judge } from "./verdict.ts";

const UNREADABLE: Reading = { kind: "invalid", message: "its NATS headers are not valid" };
const SHELF_RETRY_MS = 1_000;
const LAST_HOP = 255;
const LOOPING = `the event has been through ${LAST_HOP} deliveries, so it is taken to be in a loop`;

/** Delivers one Subscription's events. */
export class EventWork implements LaneWork {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;
  #shelfTrouble: string | undefined;

  constructor(depot: Depot, floor: Floor, fence: Fence) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = fence;
  }

  isOpen(): boolean {
    return this.#fence.lastSeen !== undefined;
  }

  async handle(delivered: Delivered): Promise<Settlement> {
    const policy = await this.#fence.clear();
    if (policy === undefined) return HAND_BACK;

    const { courier, store, cutOff, deliveryLog } = this.#depot;
    const { subscription, channelUid } = this.#floor;
    const route = policy.action;
    const message = { headers: delivered.headers ?? [], body: delivered.body };
    const limits = withRoomForError(store.sizes, message.headers);
    const reading = delivered.headers ? fromNats(message, limits) : UNREADABLE;
    const { carried, hops, key: replayedKey } = baggageOf(message.headers);
    const baggage = { carried, hops: hops + 1 };
    // The position names the delivery. The event's id cannot: equal ids are separate events.
    const position = `${policy.revision.uid}.${channelUid}.${delivered.sequence}`;
    const key = createHash("sha256").update(position).digest("base64url").slice(0, 22);

    const event = reading.kind === "event" ? reading.event : undefined;
    let arrival: Arrival;
    // Hops come first, because a message that cannot be read can loop too, through a sink.
    if (baggage.hops > LAST_HOP) {
      arrival = finalSetback("loop", courier.addressOf(route.subscriber), 508, LOOPING);
    } else if (reading.kind === "event") {
      arrival = await attempt(courier, {
        event: reading.event,
        baggage,
        key,
        route,
        namespace: subscription.namespace,
        limits: store.sizes,
        isOutdated: () => this.#fence.lastSeen !== policy,
      });
    } else {
      arrival = finalSetback(
        "malformed",
        courier.addressOf(route.subscriber),
        400,
        reading.message,
      );
    }

    // A call that we broke off ourselves is no failure of the subscriber's.
    if (arrival.kind === "interrupted" || (arrival.kind === "setback" && cutOff.aborted)) {
      return HAND_BACK;
    }
    const entry = { subscription, policy, event, attempt: delivered.count };
    if (arrival.kind === "taken") {
      if (deliveryLog) logDelivery(deliveryLog, entry, arrival);
      return { kind: "delivered" };
    }

    const verdict = judge(route, delivered.count, arrival);
    if (deliveryLog) logDelivery(deliveryLog, entry, { ...arrival, verdict });
    if (verdict.kind === "retry") return verdict;
    return this.#bury(key, {
      content: event ? { kind: "event", event } : { kind: "junk", message },
      failure: arrival.failure,
      baggage: { ...baggage, key: replayedKey ?? key },
      attempts: delivered.count,
      time: new Date(),
    });
  }

  /** The event leaves its channel only once its dead letter is stored, however long that takes. */
  async #bury(key: string, death: Death): Promise<Settlement> {
    const { store, log } = this.#depot;
    const { subscription } = this.#floor;
    const letter = writeLetter(death);
    for (;;) {
      const published = await store.shelves.add(subscription, letter, key);
      const trouble = published.kind === "stored" ? undefined : causeOf(published);
      if (trouble && trouble !== this.#shelfTrouble) {
        log.warn(
          { subscription },
          `a dead letter cannot be stored, so its event waits: ${trouble}`,
        );
      }
      this.#shelfTrouble = trouble;
      if (trouble === undefined) return { kind: "dead" };

      await sleep(SHELF_RETRY_MS);
      if (this.#fence.isClosed) return HAND_BACK;
    }
  }
}
