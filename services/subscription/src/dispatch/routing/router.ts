import { setTimeout as sleep } from "node:timers/promises";
import type { CloudEvent } from "@millrace/events";
import { displayName, type Floor, type Obstacle, routedFeedOf } from "@millrace/model";
import {
  type Baggage,
  causeOf,
  type Delivered,
  type Published,
  pack,
  withOrigin,
} from "@millrace/store";
import { Burials } from "../burials.ts";
import type { Permit } from "../checkpoint.ts";
import type { Arrival } from "../calling/courier.ts";
import type { Depot } from "../depot.ts";
import type { Fence } from "../fence.ts";
import { checkHops } from "../hops.ts";
import { deliveryKeys, type Keyed } from "../keys.ts";
import { HAND_BACK, type Settlement } from "../lane.ts";
import { type Observer, traced } from "../watching/observer.ts";
import { type Job, partitionOf } from "../pacing/job.ts";
import { unpack } from "../unpack.ts";
import { finalSetback } from "../calling/verdict.ts";
import { RoutingTable } from "./table.ts";

const RETRY_MS = 250;
/** While events wait for room, a refusal comes more often than this. */
const FULL_FOR_MS = 4 * RETRY_MS;

/** Tests each of a Broker's events against all its Triggers, and stores it for those that match. */
export class Router implements Job {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;
  readonly #observe: Observer;
  readonly #table: RoutingTable;
  readonly #burials: Burials;
  #refusal: { readonly full: Published & { kind: "full" }; readonly atMs: number } | undefined;

  constructor(depot: Depot, floor: Floor, fence: Fence, observe: Observer) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = fence;
    this.#observe = observe;
    this.#table = new RoutingTable(depot.store, floor);
    this.#burials = new Burials(depot, floor.subscription, fence);
  }

  get obstacle(): Obstacle | undefined {
    if (this.#refusal === undefined || performance.now() - this.#refusal.atMs > FULL_FOR_MS)
      return undefined;
    const { full } = this.#refusal;
    const broker = displayName(this.#floor.subscription);
    const cause =
      full.bound === "limit"
        ? `the backlogs of its Triggers fill ${broker} (--max-backlog)`
        : causeOf(full);
    return { reason: "BrokerFull", message: `no event is routed, as ${cause}` };
  }

  /** An event that no ordered Trigger wants need wait for no other. */
  async lineOf(delivered: Delivered): Promise<string> {
    const { event } = unpack(delivered, this.#depot.store);
    const rows = event ? await this.#table.matching(event) : [];
    return rows.some(({ isOrdered }) => isOrdered)
      ? partitionOf(event)
      : `alone ${delivered.sequence}`;
  }

  async run(delivered: Delivered, attempt: number, { policy }: Permit): Promise<Settlement> {
    const { store, courier } = this.#depot;
    const { subscription, channelUid, revision } = this.#floor;
    const { reading, event, content, baggage } = unpack(delivered, store);
    const position = `${channelUid}.${delivered.sequence}`;
    const observation = this.#observe({
      subscription,
      policy,
      event,
      attempt,
      carried: baggage.carried,
      position,
    });
    const carried = traced(baggage.carried, observation);
    const { hops } = baggage;

    const broker = courier.addressOf(policy.action.subscriber);
    const arrival =
      reading.kind === "event"
        ? await this.#store(reading.event, { carried, hops }, delivered, broker)
        : (checkHops(hops + 1, broker) ?? finalSetback("malformed", broker, 400, reading.message));
    if (arrival.kind !== "setback") {
      observation.end(arrival);
      return arrival.kind === "taken" ? { kind: "delivered" } : HAND_BACK;
    }

    observation.end({ ...arrival, verdict: { kind: "dead" } });
    const key = deliveryKeys(this.#depot.store, revision.uid, channelUid)(delivered);
    const death = {
      origin: { uid: revision.uid, step: undefined },
      content,
      failure: arrival.failure,
      // Routing is no hop, but a failure must count as one, or a sink could feed it back for ever.
      baggage: { carried, hops: hops + 1, key },
      attempts: attempt,
      time: new Date(),
    };
    return this.#burials.bury(key, death, observation);
  }

  /** Waits for room without end. The Broker's own stream then fills, and refuses new events. */
  async #store(
    event: CloudEvent,
    baggage: Baggage,
    delivered: Keyed,
    broker: string,
  ): Promise<Arrival> {
    const { store } = this.#depot;
    const message = pack(event, baggage);
    const uid = routedFeedOf(this.#floor.channelUid);
    for (let left = await this.#table.matching(event); left.length > 0; ) {
      const results = await Promise.all(
        left.map(({ subject, keyOf }) => {
          const id = keyOf(delivered);
          return store.writer.publish({ uid, subject, message: withOrigin(message, id), id });
        }),
      );
      if (results.some(({ kind }) => kind === "tooLarge")) {
        return finalSetback(
          "status",
          broker,
          413,
          "the event is too large to store for its Triggers",
        );
      }
      const full = results.find((result) => result.kind === "full");
      if (full) this.#refusal = { full, atMs: performance.now() };
      left = left.filter((_row, index) => results[index]?.kind !== "stored");
      if (left.length > 0) await sleep(RETRY_MS);
      if (left.length > 0 && this.#fence.isClosed) return { kind: "interrupted" };
    }
    return { kind: "taken" };
  }
}
