import { type CloudEvent, carriedHeaders, type HeaderList, NO_BODY } from "@millrace/events";
import {
  type Binding,
  finalTargetOf,
  isRouted,
  MIB,
  noReplyCauseOf,
  type Route,
} from "@millrace/model";
import { BodyBudget } from "@millrace/runtime";
import { pack } from "@millrace/store";
import { ApiCall, type Preparation } from "../api-call/api-call.ts";
import { requestText } from "../api-call/request-text.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { expressionFailure, finalFailure } from "../failure/send-failure.ts";
import type { OpenCalls, OpenCallsByRole } from "../observe/open-calls.ts";
import {
  type Call,
  type PlainRequest,
  type Response,
  UNWANTED_BODY_BYTES,
} from "../transport/call.ts";
import { leakedSecret, redact, redactResponse } from "../transport/redact.ts";
import { ignoringBody, type SendRequest, type SendResult } from "../transport/send.ts";
import type { ActionHandler, Attempt } from "./handler.ts";
import { replyBodyLimit, replyOf } from "./reply.ts";

type Accepted = SendResult & { readonly kind: "accepted" };

const REPLY_BUDGET_BYTES = 16 * MIB;
const SKIPPED: Accepted = { kind: "accepted", isSkipped: true };
/** What `result` sees if an EventTransform has stored the event in the mesh, which gives no answer. */
const STORED: Response = {
  kind: "response",
  transport: "nats",
  status: 202,
  headers: [],
  body: NO_BODY,
  truncated: false,
};

/** Calls the subscriber and passes an event on. The attempt succeeds only if both succeed. */
export class CallHandler implements ActionHandler {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #openCalls: OpenCallsByRole;
  /** Each Subscription has its own, so that one's large replies keep no other waiting. */
  readonly #replyBudget = new BodyBudget(REPLY_BUDGET_BYTES);
  readonly #apiCalls = new WeakMap<Route, ApiCall>();

  constructor(context: DispatchContext, binding: Binding, openCalls: OpenCallsByRole) {
    this.#context = context;
    this.#binding = binding;
    this.#openCalls = openCalls;
  }

  async handle(attempt: Attempt<DecodedEvent>, event: CloudEvent): Promise<SendResult> {
    const apiCall = this.#apiCallOf(attempt.policy.action);
    const sent = await this.#replyBudget.during((reserve) =>
      apiCall
        ? this.#prepareAndCall(attempt, event, apiCall, reserve)
        : this.#callWithEvent(attempt, event, reserve),
    );
    if (sent.kind !== "failed") return sent;
    const detail = redact(sent.failure.detail, attempt.credentials.values());
    return { ...sent, failure: { ...sent.failure, detail } };
  }

  /** Undefined for a route that has no `when`, `request` or `result`. */
  #apiCallOf(route: Route): ApiCall | undefined {
    if ((route.when ?? route.request ?? route.result) === undefined) return undefined;
    const { evaluator } = this.#context;
    const apiCall =
      this.#apiCalls.get(route) ?? new ApiCall(evaluator, this.#binding.revision.uid, route);
    this.#apiCalls.set(route, apiCall);
    return apiCall;
  }

  async #prepareAndCall(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    apiCall: ApiCall,
    reserve: Call["reserve"],
  ): Promise<SendResult> {
    const { action: route, role } = attempt.policy;
    const address = this.#context.sender.addressOf(route.subscriber);
    const prepared = await apiCall.prepare(event, attempt.isPermitted);
    if (prepared.kind !== "evaluated") return expressionFailure(prepared, address);

    const { result: call } = prepared;
    if (call.isSkipped) {
      // A Sequence goes on past a step that is skipped. A branch or a Subscription ends there.
      if (role !== "step") return SKIPPED;
      return this.#passOn(attempt, this.#requestFor(attempt, event), SKIPPED, event);
    }
    if (!call.request && !call.setMembers) return this.#callWithEvent(attempt, event, reserve);

    const sent = await this.#callApi(attempt, event, apiCall, call, reserve);
    if (sent.kind !== "failed" || call.request === undefined) return sent;
    return { ...sent, failure: { ...sent.failure, request: requestText(address, call.request) } };
  }

  /** Knative's call: the subscriber gets the event, and its reply is what goes on. */
  async #callWithEvent(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    reserve: Call["reserve"],
  ): Promise<SendResult> {
    const { sender, store } = this.#context;
    const { kind, namespace } = this.#binding.subscription;
    const { action: route, role } = attempt.policy;
    // A Parallel's filter, and a Trigger's subscriber, answer with no event on purpose.
    const isReplyOptional = role === "filter" || isRouted({ kind });
    const onNoReply = isReplyOptional || !route.reply ? "stop" : (route.onNoReply ?? "stop");

    const request = this.#requestFor(attempt, event);
    const called = await sender.send(route.subscriber, request, {
      headers: subscriberHeaders(namespace),
      bodyLimit: (status, headers) => replyBodyLimit(status, headers, store.sizes, onNoReply),
      reserve,
      statuses: route.statuses,
    });
    if (called.kind !== "accepted") return called;

    const { response } = called;
    const reply = replyOf(event, response, store.sizes, onNoReply);
    if (reply.kind === "invalid")
      return this.#badReply(route, 502, `invalid reply: ${reply.message}`);
    if (reply.kind === "event") return this.#passOn(attempt, request, called, reply.event);
    if (route.reply === undefined) return called;
    if (onNoReply !== "fail") return { ...called, endedEarly: !isReplyOptional };
    const cause = noReplyCauseOf(route.subscriber) ?? "the answer held no CloudEvent";
    return this.#badReply(route, response?.status ?? 202, `${cause}, and onNoReply is fail`);
  }

  /** A call with a `request` or a `result`: the event itself goes on, and no answer is a reply. */
  async #callApi(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    apiCall: ApiCall,
    { request: plain, setMembers }: Preparation & { readonly isSkipped: false },
    reserve: Call["reserve"],
  ): Promise<SendResult> {
    const { sender, store } = this.#context;
    const { subscription } = this.#binding;
    const route = attempt.policy.action;

    const request = this.#requestFor(attempt, event, plain);
    const called = await sender.send(route.subscriber, request, {
      headers: subscriberHeaders(subscription.namespace),
      bodyLimit: () => (setMembers ? store.sizes.dataBytes : UNWANTED_BODY_BYTES),
      needsBody: setMembers !== undefined,
      reserve,
      statuses: route.statuses,
    });
    // A Trigger replies into its own Broker, where the same event would match it again.
    if (called.kind !== "accepted" || isRouted(subscription)) return called;
    if (setMembers === undefined) return this.#passOn(attempt, request, called, event);

    const credentials = attempt.credentials.get(finalTargetOf(route.subscriber));
    const response = redactResponse(called.response ?? STORED, credentials);
    const kept = await apiCall.withResult(event, setMembers, response, store.sizes);
    if (kept.kind !== "evaluated")
      return expressionFailure(kept, sender.addressOf(route.subscriber));
    return this.#passOn(attempt, request, { ...called, response }, kept.result);
  }

  /** Sends `event` to the route's `reply`, if it has one. `called` is the outcome if that succeeds. */
  #passOn(
    attempt: Attempt<DecodedEvent>,
    request: SendRequest,
    called: Accepted,
    event: CloudEvent,
  ): Promise<SendResult> | SendResult {
    const { route } = request;
    if (route.reply === undefined) return called;
    const onward = replyRequestFor(attempt, request, event, called.response, this.#openCalls.reply);
    const leaked = secretLeakedInto(onward, request);
    if (leaked !== undefined)
      return this.#badReply(route, 502, `the answer holds the secret "${leaked}"`);

    const options = ignoringBody(this.#binding.subscription.namespace);
    return this.#context.sender.send(route.reply, onward, options).then((forwarded) => {
      if (forwarded.kind === "accepted") return withOutputsOf(forwarded, called);
      if (forwarded.kind === "interrupted") return forwarded;
      if (forwarded.failure.reason === "expression") return forwarded;
      return { ...forwarded, failure: { ...forwarded.failure, reason: "reply" } };
    });
  }

  #badReply({ subscriber }: Route, code: number, why: string): SendResult {
    return finalFailure("reply", this.#context.sender.addressOf(subscriber), code, why);
  }

  #requestFor(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    plain?: PlainRequest,
  ): SendRequest {
    const { message, policy, credentials, carried, isOutdated } = attempt;
    return {
      event,
      plain,
      meta: { carried, hops: message.meta.hops + 1 },
      run: message.run,
      key: message.key,
      idempotencyKey: message.idempotencyKey,
      route: policy.action,
      credentials,
      isOutdated,
      isPermitted: attempt.isPermitted,
      owner: policy.revision.uid,
      openCalls: this.#openCalls.subscriber,
    };
  }
}

function withOutputsOf({ outputs }: Accepted, called: Accepted): Accepted {
  if (outputs === undefined) return called;
  const { response, isSkipped } = called;
  return {
    kind: "accepted",
    response,
    isSkipped,
    outputs: called.outputs?.concat(outputs) ?? outputs,
  };
}

function subscriberHeaders(namespace: string): HeaderList {
  return [
    ["prefer", "reply"],
    ["kn-namespace", namespace],
  ];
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
    run: request.run,
    key: `${request.key}-reply`,
    idempotencyKey: `${request.idempotencyKey}-reply`,
    route: request.route,
    credentials: request.credentials,
    isOutdated: request.isOutdated,
    // To stop now, for a pause or a lost lease, would repeat the subscriber's finished call.
    isPermitted: () => true,
    owner: request.owner,
    openCalls,
  };
}

/** The name of a secret that the subscriber was sent, and has put into its reply. */
function secretLeakedInto(reply: SendRequest, request: SendRequest): string | undefined {
  const credentials = request.credentials.get(finalTargetOf(request.route.subscriber));
  if (credentials === undefined || credentials.secrets.length === 0) return undefined;
  return leakedSecret(
    credentials,
    pack(reply.event, reply.meta),
    pack(request.event, request.meta),
  );
}
