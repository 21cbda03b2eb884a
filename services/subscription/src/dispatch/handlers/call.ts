import { type CloudEvent, carriedHeaders } from "@millrace/events";
import { type Binding, isRouted, MIB } from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import { pack } from "@millrace/store";
import type { OpenCalls, OpenCallsByRole } from "../observe/open-calls.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { finalFailure } from "../failure/send-failure.ts";
import type { Call, Response } from "../transport/call.ts";
import { leakedSecret, redact } from "../transport/redact.ts";
import { ignoringBody, type SendRequest, type SendResult } from "../transport/sender.ts";
import type { ActionHandler, Attempt } from "./handler.ts";
import { replyBodyLimit, replyOf } from "./reply.ts";

const REPLY_BUDGET_BYTES = 16 * MIB;

/** Calls the subscriber and passes its reply on. The attempt succeeds only if both succeed. */
export class CallHandler implements ActionHandler {
  readonly #context: DispatchContext;
  readonly #subscription: Binding["subscription"];
  readonly #openCalls: OpenCallsByRole;
  /** Each Subscription has its own, so that one's large replies keep no other waiting. */
  readonly #replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);

  constructor(context: DispatchContext, { subscription }: Binding, openCalls: OpenCallsByRole) {
    this.#context = context;
    this.#subscription = subscription;
    this.#openCalls = openCalls;
  }

  async handle(attempt: Attempt<DecodedEvent>, event: CloudEvent): Promise<SendResult> {
    const sent = await this.#replyBudget.during((reserve) => this.#call(attempt, event, reserve));
    if (sent.kind !== "failed") return sent;
    const detail = redact(sent.failure.detail, attempt.credentials.values());
    return { ...sent, failure: { ...sent.failure, detail } };
  }

  async #call(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    reserve: Call["reserve"],
  ): Promise<SendResult> {
    const { sender, store } = this.#context;
    const { kind, namespace } = this.#subscription;
    const { action: route, role } = attempt.policy;
    // A Parallel's filter, and a Trigger's subscriber, answer with no event on purpose.
    const isReplyOptional = role === "filter" || isRouted({ kind });
    const onNoReply = isReplyOptional || !route.reply ? "stop" : (route.onNoReply ?? "stop");
    const badReply = (code: number, why: string): SendResult =>
      finalFailure("reply", sender.addressOf(route.subscriber), code, why);

    const request = this.#requestFor(attempt, event);
    const called = await sender.send(route.subscriber, request, {
      headers: [
        ["prefer", "reply"],
        ["kn-namespace", namespace],
      ],
      bodyLimit: (status, headers) => replyBodyLimit(status, headers, store.sizes, onNoReply),
      reserve,
    });
    if (called.kind !== "accepted") return called;

    const { response } = called;
    const reply = replyOf(event, response, store.sizes, onNoReply);
    if (reply.kind === "invalid") return badReply(502, `invalid reply: ${reply.message}`);
    if (route.reply === undefined) return called;
    if (reply.kind === "none") {
      if (onNoReply !== "fail") return { kind: "accepted", response, endedEarly: !isReplyOptional };
      const why = "the answer held no CloudEvent, and onNoReply is fail";
      return badReply(response?.status ?? 202, why);
    }

    const onward = replyRequestFor(attempt, request, reply.event, response, this.#openCalls.reply);
    const leaked = secretLeakedInto(onward, request);
    if (leaked !== undefined) return badReply(502, `the answer holds the secret "${leaked}"`);

    const forwarded = await sender.send(route.reply, onward, ignoringBody(namespace));
    if (forwarded.kind !== "failed") return forwarded.kind === "accepted" ? called : forwarded;
    return { ...forwarded, failure: { ...forwarded.failure, reason: "reply" } };
  }

  #requestFor(attempt: Attempt<DecodedEvent>, event: CloudEvent): SendRequest {
    const { message, policy, credentials, carried, isOutdated } = attempt;
    return {
      event,
      meta: { carried, hops: message.meta.hops + 1 },
      key: message.key,
      idempotencyKey: message.idempotencyKey,
      route: policy.action,
      credentials,
      isOutdated,
      openCalls: this.#openCalls.subscriber,
    };
  }
}

function replyRequestFor(
  { observation }: Attempt<DecodedEvent>,
  request: SendRequest,
  reply: CloudEvent,
  response: Response | undefined,
  openCalls: OpenCalls,
): SendRequest {
  // The first of each header wins: this attempt's trace context, then what the step sent back,
  // and then what the step dropped, which goes on regardless.
  const carried = carriedHeaders([
    ...(observation.traceContext ?? []),
    ...(response?.headers ?? []),
    ...request.meta.carried,
  ]);
  // Field by field, since spreading `request` would cost a twentieth of all the work.
  return {
    event: reply,
    meta: { carried, hops: request.meta.hops },
    key: `${request.key}-reply`,
    idempotencyKey: `${request.idempotencyKey}-reply`,
    route: request.route,
    credentials: request.credentials,
    isOutdated: request.isOutdated,
    openCalls,
  };
}

/** The name of a secret that the subscriber was sent, and has put into its reply. */
function secretLeakedInto(reply: SendRequest, request: SendRequest): string | undefined {
  const credentials = request.credentials.get(request.route.subscriber);
  if (credentials === undefined || credentials.secrets.size === 0) return undefined;
  return leakedSecret(
    credentials,
    pack(reply.event, reply.meta),
    pack(request.event, request.meta),
  );
}
