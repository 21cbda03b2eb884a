import { setTimeout as sleep } from "node:timers/promises";
import type { CloudEvent } from "@millrace/events";
import { displayName, type Binding, type Obstacle, routedStreamIdOf } from "@millrace/model";
import {
  type EnvelopeMeta,
  causeOf,
  type Delivered,
  type Published,
  pack,
  withOrigin,
} from "@millrace/store";
import { DeadLetterWriter } from "../failure/dead-letter-writer.ts";
import type { Permit } from "../guard/delivery-guard.ts";
import type { SendResult } from "../transport/sender.ts";
import type { DispatchContext } from "../context.ts";
import type { Fence } from "../guard/fence.ts";
import { checkHops } from "../failure/hop-limit.ts";
import { deliveryKeys, type Keyed } from "../idempotency-keys.ts";
import { NAK, type AckAction } from "../consumer-loop.ts";
import { type Observer, traced } from "../../observe/observer.ts";
import { type Job, partitionOf } from "./handler.ts";
import { unpack } from "../decode.ts";
import { finalFailure } from "../failure/decide-retry.ts";
import { RoutingTable } from "./routing-table.ts";

const RETRY_MS = 250;
/** While events wait for room, a refusal comes more often than this. */
const FULL_FOR_MS = 4 * RETRY_MS;

/** Tests each of a Broker's events against all its Triggers, and stores it for those that match. */
export class Router implements Job {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #fence: Fence;
  readonly #observe: Observer;
  readonly #table: RoutingTable;
  readonly #deadLetterWriter: DeadLetterWriter;
  #refusal: { readonly full: Published & { kind: "full" }; readonly atMs: number } | undefined;

  constructor(context: DispatchContext, binding: Binding, fence: Fence, observe: Observer) {
    this.#context = context;
    this.#binding = binding;
    this.#fence = fence;
    this.#observe = observe;
    this.#table = new RoutingTable(context.store, binding);
    this.#deadLetterWriter = new DeadLetterWriter(context, binding.subscription, fence);
  }

  get obstacle(): Obstacle | undefined {
    if (this.#refusal === undefined || performance.now() - this.#refusal.atMs > FULL_FOR_MS)
      return undefined;
    const { full } = this.#refusal;
    const broker = displayName(this.#binding.subscription);
    const cause =
      full.bound === "limit"
        ? `the backlogs of its Triggers fill ${broker} (--max-backlog)`
        : causeOf(full);
    return { reason: "BrokerFull", message: `no event is routed, as ${cause}` };
  }

  /** An event that no ordered Trigger wants need wait for no other. */
  async queueKeyOf(delivered: Delivered): Promise<string> {
    const { event } = unpack(delivered, this.#context.store);
    const rows = event ? await this.#table.matching(event) : [];
    return rows.some(({ isOrdered }) => isOrdered)
      ? partitionOf(event)
      : `alone ${delivered.sequence}`;
  }

  async run(delivered: Delivered, attempt: number, { policy }: Permit): Promise<AckAction> {
    const { store, sender } = this.#context;
    const { subscription, channelUid, revision } = this.#binding;
    const { reading, event, content, meta } = unpack(delivered, store);
    const position = `${channelUid}.${delivered.sequence}`;
    const observation = this.#observe({
      subscription,
      policy,
      event,
      attempt,
      carried: meta.carried,
      position,
    });
    const carried = traced(meta.carried, observation);
    const { hops } = meta;

    const broker = sender.addressOf(policy.action.subscriber);
    const sent =
      reading.kind === "event"
        ? await this.#store(reading.event, { carried, hops }, delivered, broker)
        : (checkHops(hops + 1, broker) ?? finalFailure("malformed", broker, 400, reading.message));
    if (sent.kind !== "failed") {
      observation.end(sent);
      return sent.kind === "accepted" ? { kind: "delivered" } : NAK;
    }

    observation.end({ ...sent, decision: { kind: "dead" } });
    const key = deliveryKeys(this.#context.store, revision.uid, channelUid)(delivered);
    const failed = {
      origin: { uid: revision.uid, step: undefined },
      content,
      failure: sent.failure,
      // Routing is no hop, but a failure must count as one, or a sink could feed it back for ever.
      meta: { carried, hops: hops + 1, key },
      attempts: attempt,
      time: new Date(),
    };
    return this.#deadLetterWriter.write(key, failed, observation);
  }

  /** Waits for room without end. The Broker's own stream then fills, and refuses new events. */
  async #store(
    event: CloudEvent,
    meta: EnvelopeMeta,
    delivered: Keyed,
    broker: string,
  ): Promise<SendResult> {
    const { store } = this.#context;
    const message = pack(event, meta);
    const uid = routedStreamIdOf(this.#binding.channelUid);
    for (let left = await this.#table.matching(event); left.length > 0; ) {
      const results = await Promise.all(
        left.map(({ subject, keyOf }) => {
          const id = keyOf(delivered);
          return store.writer.publish({ uid, subject, message: withOrigin(message, id), id });
        }),
      );
      if (results.some(({ kind }) => kind === "tooLarge")) {
        return finalFailure(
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
    return { kind: "accepted" };
  }
}
