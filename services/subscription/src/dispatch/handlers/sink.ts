import { backoffMs, displayName, type Binding, type RetryPolicy } from "@millrace/model";
import { type Delivered, readLetter } from "@millrace/store";
import { ignoringBody } from "../transport/sender.ts";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import type { DispatchContext } from "../context.ts";
import { deliveryKeys } from "../idempotency-keys.ts";
import { NAK, type MessageHandler, type AckAction, MAX_CONCURRENCY } from "../consumer-loop.ts";
import { traced } from "../../observe/observer.ts";
import { decideRetry } from "../failure/decide-retry.ts";

/** A sink is tried until it answers, whatever the Subscription's own retries are. */
const SINK_RETRIES: RetryPolicy = {
  retry: Number.POSITIVE_INFINITY,
  backoffPolicy: "exponential",
  backoffDelayMs: 200,
  backoffMaxMs: 10_000,
  retryAfterMaxMs: 0,
};

/** Takes one Subscription's stored dead letters to its sink. */
export class SinkHandler implements MessageHandler {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #guard: DeliveryGuard;

  constructor(context: DispatchContext, binding: Binding, guard: DeliveryGuard) {
    this.#context = context;
    this.#binding = binding;
    this.#guard = guard;
  }

  room(inFlight: number): number {
    return this.#guard.lastSeen?.action.deadLetterSink ? MAX_CONCURRENCY - inFlight : 0;
  }

  async handle(delivered: Delivered): Promise<AckAction> {
    const permit = await this.#guard.acquire();
    if (permit === undefined) return NAK;
    const { policy, credentialsByTarget } = permit;
    const route = policy.action;
    const sink = route.deadLetterSink;
    const later = { kind: "retry", delayMs: backoffMs(SINK_RETRIES, delivered.count) } as const;
    if (sink === undefined) return later;

    const { sender, store, log, observe } = this.#context;
    const { subscription } = this.#binding;
    const letter = readLetter({ headers: delivered.headers ?? [], body: delivered.body });
    // Sending it back into the mesh would only go on with the loop.
    if (letter.reason === "loop" && sink.kind === "mesh") return { kind: "dead" };

    const { event, meta } = letter;
    const position = `letter.${delivered.sequence}`;
    const observation = observe({
      subscription,
      policy,
      event,
      attempt: delivered.count,
      toSink: true,
      carried: meta.carried,
      position: `${policy.revision.uid}.${position}`,
    });
    const keyOf = deliveryKeys(this.#context.store, policy.revision.uid, "letters");
    const sent = await sender.send(
      sink,
      {
        event,
        meta: { carried: traced(meta.carried, observation), hops: meta.hops },
        key: position,
        idempotencyKey: keyOf({ ...delivered, headers: undefined }),
        route,
        credentialsByTarget,
        isOutdated: () => this.#guard.fence.lastSeen !== policy,
      },
      ignoringBody(subscription.namespace),
    );
    if (sent.kind !== "failed") {
      observation.end(sent);
      if (sent.kind === "interrupted") return later;
      await store.deadLetterStore.markTaken(delivered);
      return { kind: "delivered" };
    }

    const { code } = sent.failure;
    const retries = { ...SINK_RETRIES, retryAfterMaxMs: route.retryAfterMaxMs };
    // A full channel is a 429 too, and unlike a reply, a letter can wait for room without end.
    const retryable = sent.retryable || code === 429;
    const decision = decideRetry(retries, delivered.count, { ...sent, retryable });
    observation.end({ ...sent, decision });
    if (decision.kind === "dead") {
      const letterId = delivered.sequence;
      log.warn(
        { subscription, letterId, code },
        `${displayName(subscription)}: its sink refused dead letter ${letterId} (${code}), which stays stored`,
      );
    }
    return decision;
  }
}
