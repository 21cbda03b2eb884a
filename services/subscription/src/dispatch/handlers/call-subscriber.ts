import {
  type CloudEvent,
  carriedHeaders,
  type EventLimits,
  type HeaderList,
} from "@millrace/events";
import type { OnNoReply } from "@millrace/model";
import { pack } from "@millrace/store";
import type { Call, Response } from "../transport/call.ts";
import {
  type SendResult,
  type Sender,
  type SendRequest,
  ignoringBody,
} from "../transport/sender.ts";
import { type Reply, readReply, replyBodyLimit, wrap } from "./reply.ts";
import { redact, leakedSecret } from "../transport/redact.ts";
import { finalFailure } from "../failure/decide-retry.ts";

export interface SubscriberCall extends SendRequest {
  readonly reserve: Call["reserve"];
  /** A filter, or a Trigger's subscriber, answers with no event on purpose. */
  readonly needsNoReply: boolean;
  readonly namespace: string;
  readonly limits: EventLimits;
  /** Of this attempt's span, which a step's own answer does not replace. */
  readonly traceContext: HeaderList;
}

/** Calls the subscriber and passes on its reply. The event is "taken" only if both succeed. */
export async function attempt(sender: Sender, given: SubscriberCall): Promise<SendResult> {
  const sent = await callAndPassOn(sender, given);
  if (sent.kind !== "failed") return sent;
  const detail = redact(sent.failure.detail, given.credentialsByTarget.values());
  return { ...sent, failure: { ...sent.failure, detail } };
}

async function callAndPassOn(sender: Sender, given: SubscriberCall): Promise<SendResult> {
  const { route, namespace, limits, needsNoReply } = given;
  const onNoReply = needsNoReply || !route.reply ? "stop" : (route.onNoReply ?? "stop");
  const refuse = (code: number, why: string): SendResult =>
    finalFailure("reply", sender.addressOf(route.subscriber), code, why);

  const called = await sender.send(route.subscriber, given, {
    headers: [
      ["prefer", "reply"],
      ["kn-namespace", namespace],
    ],
    bodyLimit: (status, headers) => replyBodyLimit(status, headers, limits, onNoReply),
    reserve: given.reserve,
  });
  if (called.kind !== "accepted") return called;

  const { response } = called;
  const reply = replyTo(given.event, response, limits, onNoReply);
  if (reply.kind === "invalid") return refuse(502, `invalid reply: ${reply.message}`);
  if (route.reply === undefined) return called;
  if (reply.kind === "none") {
    if (onNoReply !== "fail") return { kind: "accepted", response, endedEarly: !needsNoReply };
    return refuse(response?.status ?? 202, "the answer held no CloudEvent, and onNoReply is fail");
  }

  const onward = replyRequest(given, reply.event, response);
  const leaked = secretIn(onward, given);
  if (leaked !== undefined) return refuse(502, `the answer holds the secret "${leaked}"`);

  const forwarded = await sender.send(route.reply, onward, ignoringBody(namespace));
  if (forwarded.kind !== "failed") return forwarded.kind === "accepted" ? called : forwarded;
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

function replyRequest(
  given: SubscriberCall,
  event: CloudEvent,
  response: Response | undefined,
): SendRequest {
  const {
    meta,
    traceContext,
    key,
    idempotencyKey,
    route,
    credentialsByTarget,
    isOutdated,
    openCalls,
  } = given;
  // What the step sent back wins, and what it dropped goes on regardless.
  const carried = carriedHeaders([...traceContext, ...(response?.headers ?? []), ...meta.carried]);
  return {
    event,
    meta: { carried, hops: meta.hops },
    key: `${key}-reply`,
    idempotencyKey: `${idempotencyKey}-reply`,
    route,
    credentialsByTarget,
    isOutdated,
    openCalls,
  };
}

function secretIn(onward: SendRequest, given: SubscriberCall): string | undefined {
  const credentials = given.credentialsByTarget.get(given.route.subscriber);
  if (credentials === undefined || credentials.secrets.size === 0) return undefined;
  return leakedSecret(credentials, pack(onward.event, onward.meta), pack(given.event, given.meta));
}
