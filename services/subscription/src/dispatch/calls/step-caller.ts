import type { CloudEvent } from "@millrace/events";
import type { Evaluation, Scope } from "@millrace/expressions";
import { type Binding, hasFlowControl, type Route } from "@millrace/model";
import type { ApiCalls } from "../api-call/api-call.ts";
import { requestText } from "../api-call/request-text.ts";
import type { Members } from "../api-call/result.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { decideRetry } from "../failure/decide-retry.ts";
import { expressionFailure, type SendFailure } from "../failure/send-failure.ts";
import type { Attempt } from "../handlers/handler.ts";
import { type Observer, type Outcome, traced } from "../observe/observer.ts";
import type { HistoryRecorder } from "../recording/history-recorder.ts";
import type { Response } from "../transport/call.ts";
import { redact } from "../transport/redact.ts";
import type { SendResult } from "../transport/send.ts";
import { CallLimiter } from "./call-limiter.ts";
import type { CallOutcome } from "./call-round.ts";
import type { Requests } from "./requests.ts";

/** One of the several calls that a step makes for one event. */
export interface StepCall {
  readonly route: Route;
  readonly label: string;
  /** What its expressions see. */
  readonly event: CloudEvent;
  readonly variables?: Scope["variables"];
  /** What is sent, if that is not `event`. */
  readonly sent?: CloudEvent;
  readonly key: string;
  readonly idempotencyKey: string;
  /** Told of a success, before its `result` is worked out. A cause that it returns fails the call. */
  onResponse?(response: Response): string | undefined;
  /** Told what the call adds to the event's data. A cause that it returns fails the call. */
  onFinished?(members: Members): string | undefined;
}

interface Parts {
  readonly context: DispatchContext;
  readonly binding: Binding;
  readonly observe: Observer;
  readonly history: HistoryRecorder;
  readonly requests: Requests;
  readonly apiCalls: ApiCalls;
}

/** Makes one attempt on one of a step's several calls. Logs, metrics, traces and history see each. */
export class StepCaller {
  readonly #parts: Parts;
  readonly #limiters = new WeakMap<Route, CallLimiter>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async call(attempt: Attempt<DecodedEvent>, call: StepCall, number: number): Promise<CallOutcome> {
    const { route } = call;
    const limiter = hasFlowControl(route) ? this.#limiterOf(route) : undefined;
    if (limiter && !(await limiter.acquire(route, attempt.isPermitted))) {
      return { kind: "interrupted" };
    }
    try {
      const own = this.#begin(attempt, call, number);
      return this.#end(own, call, await this.#send(own, call));
    } finally {
      limiter?.release();
    }
  }

  /** Counts an attempt for which no request could be sent. */
  refuse(
    attempt: Attempt<DecodedEvent>,
    call: StepCall,
    number: number,
    why: SendFailure,
  ): CallOutcome {
    return this.#end(this.#begin(attempt, call, number), call, why);
  }

  #begin(attempt: Attempt<DecodedEvent>, call: StepCall, number: number): Attempt<DecodedEvent> {
    const { message, policy, carried } = attempt;
    const observation = this.#parts.observe({
      subscription: this.#parts.binding.subscription,
      policy,
      event: message.event,
      attempt: number,
      toSink: false,
      carried,
      position: message.position,
      call: { label: call.label, target: call.route.subscriber },
    });
    const startedAtMs = Date.now();
    return { ...attempt, number, startedAtMs, observation, carried: traced(carried, observation) };
  }

  #end(attempt: Attempt<DecodedEvent>, call: StepCall, sent: SendResult): CallOutcome {
    const outcome = this.#decide(attempt, call.route, sent);
    attempt.observation.end(outcome);
    this.#parts.history.call(attempt, call.label, outcome);
    return outcome.kind === "interrupted" ? { kind: "interrupted", hasSent: true } : outcome;
  }

  #decide(attempt: Attempt<DecodedEvent>, route: Route, sent: SendResult): Outcome {
    if (sent.kind !== "failed") return sent;
    // A call that we broke off ourselves, at a stop, is no failure of the service's.
    if (this.#parts.context.stopDeadline.aborted) return { kind: "interrupted" };
    const detail = redact(sent.failure.detail, attempt.credentials.values());
    const decision = decideRetry(route, attempt.number, sent);
    return { ...sent, failure: { ...sent.failure, detail }, decision };
  }

  async #send(attempt: Attempt<DecodedEvent>, call: StepCall): Promise<SendResult> {
    const { context, requests, apiCalls } = this.#parts;
    const { route, event, variables, sent = event, key, idempotencyKey } = call;
    const address = context.sender.addressOf(route.subscriber);
    const apiCall = apiCalls.of(route);
    const prepared = await apiCall.prepare(event, attempt.isPermitted, { variables, body: sent });
    if (prepared.kind !== "evaluated") return expressionFailure(prepared, address);
    if (prepared.result.isSkipped) {
      call.onFinished?.([]);
      return { kind: "accepted", isSkipped: true };
    }

    const { request: plain } = prepared.result;
    const request = { ...requests.of(attempt, route, sent, plain), key, idempotencyKey };
    const called = await requests.callForResponse(route, request);
    const result = called.kind === "accepted" ? await this.#keep(call, called, address) : called;
    if (result.kind !== "failed" || plain === undefined) return result;
    return { ...result, failure: { ...result.failure, request: requestText(address, plain) } };
  }

  async #keep(
    call: StepCall,
    called: SendResult & { readonly kind: "accepted"; readonly response: Response },
    address: string,
  ): Promise<SendResult> {
    const { route, event, variables } = call;
    const refusal = call.onResponse?.(called.response);
    const members: Evaluation<Members> =
      refusal === undefined
        ? await this.#parts.apiCalls.of(route).membersOf(event, called.response, variables)
        : { kind: "failed", message: refusal };
    if (members.kind === "interrupted") return members;
    const message = members.kind === "failed" ? members.message : call.onFinished?.(members.result);
    if (message === undefined) return called;
    const failure = expressionFailure({ kind: "failed", message }, address);
    return failure.kind === "failed" ? { ...failure, effect: "known" } : failure;
  }

  #limiterOf(route: Route): CallLimiter {
    const limiter = this.#limiters.get(route) ?? new CallLimiter();
    this.#limiters.set(route, limiter);
    return limiter;
  }
}
