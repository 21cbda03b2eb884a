import { backoffMs, type Binding, finalTargetOf, type RetryPolicy } from "@millrace/model";
import { type AckAction, type InFlightMessage, readFailureInfo, TERM } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedLetter } from "../decode.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import { ignoringBody, type SendResult } from "../transport/send.ts";
import type { Attempt, Handler } from "./handler.ts";

/** A sink is tried until it answers, whatever the Subscription's own retries are. */
const SINK_RETRIES: RetryPolicy = {
  retry: Number.POSITIVE_INFINITY,
  backoffPolicy: "exponential",
  backoffDelayMs: 200,
  backoffMaxMs: 10_000,
  retryAfterMaxMs: 0,
};

/** Puts off a letter that could not be offered to the sink this time. */
export function nakLetter({ count }: InFlightMessage): AckAction {
  return { kind: "nak", delayMs: backoffMs(SINK_RETRIES, count) };
}

/** Sends one Subscription's stored dead letters to its dead-letter sink. */
export class SinkHandler implements Handler<DecodedLetter> {
  readonly #context: DispatchContext;
  readonly #namespace: string;

  constructor(context: DispatchContext, { subscription }: Binding) {
    this.#context = context;
    this.#namespace = subscription.namespace;
  }

  skip(message: InFlightMessage, { action }: ActivePolicy): AckAction | undefined {
    const sink = action.deadLetterSink;
    if (sink === undefined) return nakLetter(message);
    // An event that failed for looping would only go on with its loop if it came back into the mesh.
    const { reason } = readFailureInfo(message.content?.headers ?? []);
    return reason === "loop" && finalTargetOf(sink).kind === "mesh" ? TERM : undefined;
  }

  retryPolicy({ action }: ActivePolicy): RetryPolicy {
    return { ...SINK_RETRIES, retryAfterMaxMs: action.retryAfterMaxMs };
  }

  async handle(attempt: Attempt<DecodedLetter>): Promise<SendResult> {
    const { message, policy, credentials, carried, isOutdated, isPermitted } = attempt;
    const route = policy.action;
    if (route.deadLetterSink === undefined) return { kind: "interrupted" };

    const { event, run, key, idempotencyKey } = message;
    const meta = { carried, hops: message.meta.hops };
    const owner = policy.revision.uid;
    const sent = await this.#context.sender.send(
      route.deadLetterSink,
      { event, meta, run, key, idempotencyKey, route, credentials, isOutdated, isPermitted, owner },
      ignoringBody(this.#namespace),
    );
    // A full channel is a 429 too. Unlike a reply, a stored letter can wait for room without end.
    return sent.kind === "failed" && sent.failure.code === 429
      ? { ...sent, retryable: true }
      : sent;
  }
}
