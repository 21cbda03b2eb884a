import {
  type CloudEvent,
  carriedHeaders,
  type EventLimits,
  type HeaderList,
} from "@millrace/events";
import type { OnNoReply } from "@millrace/model";
import { pack } from "@millrace/store";
import type { Call, Response } from "./call.ts";
import { type Arrival, type Courier, type Errand, plainly } from "./courier.ts";
import { type Reply, readReply, replyBodyLimit, wrap } from "./reply.ts";
import { conceal, leakedSecret } from "../secrets/conceal.ts";
import { finalSetback } from "./verdict.ts";

export interface Attempt extends Errand {
  readonly reserve: Call["reserve"];
  /** A filter, or a Trigger's subscriber, answers with no event on purpose. */
  readonly needsNoReply: boolean;
  readonly namespace: string;
  readonly limits: EventLimits;
  /** Of this attempt's span, which a step's own answer does not replace. */
  readonly traceContext: HeaderList;
}

/** Calls the subscriber and passes on its reply. The event is "taken" only if both succeed. */
export async function attempt(courier: Courier, given: Attempt): Promise<Arrival> {
  const arrival = await callAndPassOn(courier, given);
  if (arrival.kind !== "setback") return arrival;
  const detail = conceal(arrival.failure.detail, given.proofs.values());
  return { ...arrival, failure: { ...arrival.failure, detail } };
}

async function callAndPassOn(courier: Courier, given: Attempt): Promise<Arrival> {
  const { route, namespace, limits, needsNoReply } = given;
  const onNoReply = needsNoReply || !route.reply ? "stop" : (route.onNoReply ?? "stop");
  const refuse = (code: number, why: string): Arrival =>
    finalSetback("reply", courier.addressOf(route.subscriber), code, why);

  const called = await courier.take(route.subscriber, given, {
    headers: [
      ["prefer", "reply"],
      ["kn-namespace", namespace],
    ],
    bodyLimit: (status, headers) => replyBodyLimit(status, headers, limits, onNoReply),
    reserve: given.reserve,
  });
  if (called.kind !== "taken") return called;

  const { response } = called;
  const reply = replyTo(given.event, response, limits, onNoReply);
  if (reply.kind === "invalid") return refuse(502, `invalid reply: ${reply.message}`);
  if (route.reply === undefined) return called;
  if (reply.kind === "none") {
    if (onNoReply !== "fail") return { kind: "taken", response, endedEarly: !needsNoReply };
    return refuse(response?.status ?? 202, "the answer held no CloudEvent, and onNoReply is fail");
  }

  const onward = onwardErrand(given, reply.event, response);
  const leaked = secretIn(onward, given);
  if (leaked !== undefined) return refuse(502, `the answer holds the secret "${leaked}"`);

  const forwarded = await courier.take(route.reply, onward, plainly(namespace));
  if (forwarded.kind !== "setback") return forwarded.kind === "taken" ? called : forwarded;
  return { ...forwarded, failure: { ...forwarded.failure, reason: "reply" } };
}

/** A subscriber inside the mesh gives no response. */
function replyTo(
  given: CloudEvent,
  response: Response | undefined,
  limits: EventLimits,
  onNoReply: OnNoReply,
): Reply {
  const reply: Reply = response ? readReply(response, limits) : { kind: "none" };
  if (reply.kind !== "none" || onNoReply === "stop" || onNoReply === "fail") return reply;
  if (onNoReply === "wrap" && response) return wrap(given, response, limits);
  return { kind: "event", event: given };
}

function onwardErrand(given: Attempt, event: CloudEvent, response: Response | undefined): Errand {
  const { baggage, traceContext, key, idempotencyKey, route, proofs, isOutdated, openCalls } =
    given;
  // What the step sent back wins, and what it dropped goes on regardless.
  const carried = carriedHeaders([
    ...traceContext,
    ...(response?.headers ?? []),
    ...baggage.carried,
  ]);
  return {
    event,
    baggage: { carried, hops: baggage.hops },
    key: `${key}-reply`,
    idempotencyKey: `${idempotencyKey}-reply`,
    route,
    proofs,
    isOutdated,
    openCalls,
  };
}

function secretIn(onward: Errand, given: Attempt): string | undefined {
  const proof = given.proofs.get(given.route.subscriber);
  if (proof === undefined || proof.secrets.size === 0) return undefined;
  return leakedSecret(proof, pack(onward.event, onward.baggage), pack(given.event, given.baggage));
}
