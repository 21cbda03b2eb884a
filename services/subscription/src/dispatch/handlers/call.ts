import type { HeaderList, Reading } from "@millrace/events";
import { type Binding, MIB } from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import type { EnvelopeMeta, Delivered } from "@millrace/store";
import { attempt } from "./call-subscriber.ts";
import { DeadLetterWriter } from "../failure/dead-letter-writer.ts";
import type { Permit } from "../guard/delivery-guard.ts";
import type { SendResult } from "../transport/sender.ts";
import type { DispatchContext } from "../context.ts";
import type { Fence } from "../guard/fence.ts";
import { checkHops } from "../failure/hop-limit.ts";
import { deliveryKeys, type Keyed } from "../idempotency-keys.ts";
import { NAK, type AckAction } from "../consumer-loop.ts";
import { type Observer, traced } from "../../observe/observer.ts";
import type { OpenCalls } from "../../observe/open-calls.ts";
import { type Job, partitionOf } from "./handler.ts";
import { unpack } from "../decode.ts";
import { finalFailure, decideRetry } from "../failure/decide-retry.ts";

/** A `Retry-After` can be any number, and what is stored must be one that JSON can hold. */
const LONGEST_ASK_MS = Number.MAX_SAFE_INTEGER;
const REPLY_BUDGET_BYTES = 16 * MIB;

/** What names one delivery, and what travels with it. */
interface DeliveryIds {
  /** With this hop already counted. */
  readonly meta: EnvelopeMeta;
  readonly key: string;
  readonly idempotencyKey: string;
  readonly traceContext: HeaderList;
}

/** Delivers one Subscription's events. */
export class Delivery implements Job {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #fence: Fence;
  readonly #observe: Observer;
  readonly #openCalls: OpenCalls;
  readonly #deadLetterWriter: DeadLetterWriter;
  readonly #replaySubject: string;
  readonly #keyOf: (message: Keyed) => string;
  /** Its own, so that one subscriber's large replies keep no other's waiting. */
  readonly #replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);

  constructor(
    context: DispatchContext,
    binding: Binding,
    fence: Fence,
    observe: Observer,
    openCalls: OpenCalls,
  ) {
    this.#context = context;
    this.#binding = binding;
    this.#fence = fence;
    this.#observe = observe;
    this.#openCalls = openCalls;
    this.#deadLetterWriter = new DeadLetterWriter(context, binding.subscription, fence);
    this.#keyOf = deliveryKeys(context.store, binding.revision.uid, binding.channelUid);
    this.#replaySubject = context.store.layout.replay(binding.channelUid, binding.revision.uid);
  }

  /** A branch that was removed takes no new event, but still takes its own replays. */
  skips({ sequence, subject }: Delivered, { policy: { cutoff } }: Permit): boolean {
    return cutoff !== undefined && sequence > cutoff && subject !== this.#replaySubject;
  }

  queueKeyOf(delivered: Delivered): string {
    return partitionOf(unpack(delivered, this.#context.store).event);
  }

  async run(delivered: Delivered, count: number, permit: Permit): Promise<AckAction> {
    const { store, cutOff } = this.#context;
    const { subscription, channelUid, revision } = this.#binding;
    const { policy } = permit;
    const { reading, event, content, meta } = unpack(delivered, store);

    const { carried, hops, key: failedKey } = meta;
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
    const ids: DeliveryIds = {
      meta: { carried: traced(carried, observation), hops: hops + 1 },
      key,
      // A producer can write any header, but only a replay comes on this subject.
      idempotencyKey: (delivered.subject === this.#replaySubject && failedKey) || key,
      traceContext: observation.traceContext ?? [],
    };

    const sent = await this.#attempt(permit, reading, ids);
    if (sent.kind === "accepted") {
      observation.end(sent);
      return { kind: "delivered" };
    }
    // A call that we broke off ourselves is no failure of the subscriber's.
    if (sent.kind === "interrupted" || cutOff.aborted) {
      observation.end({ kind: "interrupted" });
      return NAK;
    }

    const decision = decideRetry(policy.action, count, sent);
    observation.end({ ...sent, decision });
    if (decision.kind === "retry") {
      return {
        ...decision,
        askedMs: Math.min(Math.ceil(sent.retryAfterMs ?? 0), LONGEST_ASK_MS),
      };
    }
    const failed = {
      origin: { uid: revision.uid, step: policy.step },
      content,
      failure: sent.failure,
      meta: { ...ids.meta, key: ids.idempotencyKey },
      attempts: count,
      time: new Date(),
    };
    return this.#deadLetterWriter.write(key, failed, observation, policy.action.concurrency);
  }

  #attempt(
    { policy, credentialsByTarget }: Permit,
    reading: Reading,
    ids: DeliveryIds,
  ): SendResult | Promise<SendResult> {
    const { sender, store } = this.#context;
    const route = policy.action;
    const subscriber = sender.addressOf(route.subscriber);
    const looping = checkHops(ids.meta.hops, subscriber);
    if (looping) return looping;
    if (reading.kind !== "event")
      return finalFailure("malformed", subscriber, 400, reading.message);

    // Field by field: spreading an object here would cost a twentieth of all the work.
    return this.#replyBudget.during((reserve) =>
      attempt(sender, {
        meta: ids.meta,
        key: ids.key,
        idempotencyKey: ids.idempotencyKey,
        traceContext: ids.traceContext,
        event: reading.event,
        route,
        credentialsByTarget,
        reserve,
        needsNoReply: policy.role === "filter" || this.#binding.subscription.kind === "Trigger",
        namespace: this.#binding.subscription.namespace,
        limits: store.sizes,
        isOutdated: () => this.#fence.lastSeen !== policy,
        openCalls: this.#openCalls,
      }),
    );
  }
}
