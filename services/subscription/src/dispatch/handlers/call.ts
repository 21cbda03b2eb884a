import type { CloudEvent } from "@millrace/events";
import { type Binding, finalTargetOf, isRouted, noReplyCauseOf, type Route } from "@millrace/model";
import type { RunProgress } from "@millrace/store";
import type { ApiCall, ApiCalls, Preparation } from "../api-call/api-call.ts";
import { requestText } from "../api-call/request-text.ts";
import type { Forwarder } from "../calls/forwarder.ts";
import { type Requests, STORED } from "../calls/requests.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { expressionFailure, finalFailure } from "../failure/send-failure.ts";
import { reads, undoableOf, withUndoable } from "../progress/progress.ts";
import type { Call, Response } from "../transport/call.ts";
import type { CredentialsByTarget } from "../transport/credentials.ts";
import { redact, redactResponse } from "../transport/redact.ts";
import type { Accepted, SendResult } from "../transport/send.ts";
import type { ActionHandler, Attempt } from "./handler.ts";
import { replyBodyLimit, replyOf } from "./reply.ts";

interface Parts {
  readonly context: DispatchContext;
  readonly binding: Binding;
  readonly requests: Requests;
  readonly forwarder: Forwarder;
  readonly apiCalls: ApiCalls;
}

const SKIPPED: Accepted = { kind: "accepted", isSkipped: true };

/** Calls the subscriber and passes an event on. The attempt succeeds only if both succeed. */
export class CallHandler implements ActionHandler<Route> {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  handle(attempt: Attempt<DecodedEvent>, event: CloudEvent, route: Route): Promise<SendResult> {
    const isPlain = (route.when ?? route.request ?? route.result) === undefined;
    const sending = isPlain
      ? this.#callWithEvent(attempt, event, route)
      : this.#prepareAndCall(attempt, event, route);
    const { credentials } = attempt;
    return credentials.size === 0 ? sending : sending.then((sent) => redacted(sent, credentials));
  }

  async #prepareAndCall(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    route: Route,
  ): Promise<SendResult> {
    const { context, forwarder, apiCalls } = this.#parts;
    const address = context.sender.addressOf(route.subscriber);
    const apiCall = apiCalls.of(route);
    const prepared = await apiCall.prepare(event, attempt.isPermitted);
    if (prepared.kind !== "evaluated") return expressionFailure(prepared, address);

    const { result: call } = prepared;
    if (call.isSkipped) {
      // A Sequence goes on past a step that is skipped. A branch or a Subscription ends there.
      return attempt.policy.role === "step" ? forwarder.passOn(attempt, SKIPPED, event) : SKIPPED;
    }
    if (!call.request && !call.setMembers) return this.#callWithEvent(attempt, event, route);

    const sent = await this.#callApi(attempt, event, route, apiCall, call);
    if (sent.kind !== "failed" || call.request === undefined) return sent;
    return { ...sent, failure: { ...sent.failure, request: requestText(address, call.request) } };
  }

  #callWithEvent(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    route: Route,
  ): Promise<SendResult> {
    const { replyBudget } = this.#parts.requests;
    return replyBudget.during((reserve) => this.#callForReply(attempt, event, route, reserve));
  }

  /** Knative's call: the subscriber gets the event, and its reply is what goes on. */
  async #callForReply(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    route: Route,
    reserve: Call["reserve"],
  ): Promise<SendResult> {
    const { context, binding, requests, forwarder } = this.#parts;
    const { sender, store } = context;
    // A Parallel's filter, and a Trigger's subscriber, answer with no event on purpose.
    const isReplyOptional = attempt.policy.role === "filter" || isRouted(binding.subscription);
    const onNoReply = isReplyOptional || !route.reply ? "stop" : (route.onNoReply ?? "stop");
    const reading = reads(route.undo, "$result") ? "wrap" : onNoReply;

    const called = await sender.send(route.subscriber, requests.of(attempt, route, event), {
      headers: requests.headers,
      bodyLimit: (status, headers) => replyBodyLimit(status, headers, store.sizes, reading),
      reserve,
      statuses: route.statuses,
    });
    if (called.kind !== "accepted") return called;

    const { response } = called;
    const progress = progressAfter(attempt, route, response);
    const badReply = (code: number, why: string): SendResult =>
      afterSuccess(finalFailure("reply", sender.addressOf(route.subscriber), code, why), progress);
    const reply = replyOf(event, response, store.sizes, onNoReply);
    if (reply.kind === "invalid") return badReply(502, `invalid reply: ${reply.message}`);
    if (reply.kind === "event") return forwarder.passOn(attempt, called, reply.event, progress);
    if (route.reply === undefined) return forwarder.passOn(attempt, called, event, progress);
    if (onNoReply !== "fail") return { ...called, endedEarly: !isReplyOptional };
    const cause = noReplyCauseOf(route.subscriber) ?? "the answer held no CloudEvent";
    return badReply(response?.status ?? 202, `${cause}, and onNoReply is fail`);
  }

  /** A call with a `request` or a `result`: the event itself goes on, and no answer is a reply. */
  async #callApi(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    route: Route,
    apiCall: ApiCall,
    { request: plain, setMembers }: Preparation & { readonly isSkipped: false },
  ): Promise<SendResult> {
    const { context, binding, requests, forwarder } = this.#parts;
    const called = await requests.callForResponse(route, requests.of(attempt, route, event, plain));
    // A Trigger replies into its own Broker, where the same event would match it again.
    if (called.kind !== "accepted" || isRouted(binding.subscription)) return called;
    const progress = progressAfter(attempt, route, called.response);
    if (setMembers === undefined) return forwarder.passOn(attempt, called, event, progress);

    const kept = await apiCall.withResult(event, setMembers, called.response, context.store.sizes);
    if (kept.kind === "evaluated") return forwarder.passOn(attempt, called, kept.result, progress);
    const address = context.sender.addressOf(route.subscriber);
    return afterSuccess(expressionFailure(kept, address), progress);
  }
}

function redacted(sent: SendResult, credentials: CredentialsByTarget): SendResult {
  if (sent.kind !== "failed") return sent;
  const detail = redact(sent.failure.detail, credentials.values());
  return { ...sent, failure: { ...sent.failure, detail } };
}

function progressAfter(
  { message, credentials }: Attempt<DecodedEvent>,
  { undo, subscriber }: Route,
  response: Response = STORED,
): RunProgress | undefined {
  if (undo === undefined) return message.progress;
  const shown = redactResponse(response, credentials.get(finalTargetOf(subscriber)));
  return withUndoable(message.progress, undo, undoableOf(undo, message.idempotencyKey, shown));
}

/** A call that got a success is finished, and so is undone, even if the step then fails. */
function afterSuccess(sent: SendResult, progress: RunProgress | undefined): SendResult {
  return sent.kind === "failed" ? { ...sent, progress, effect: "known" } : sent;
}
