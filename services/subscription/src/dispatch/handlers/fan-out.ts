import { type CloudEvent, checkSize, dataEditor } from "@millrace/events";
import { compile, type Program } from "@millrace/expressions";
import { type Binding, type FanOut, routesOf } from "@millrace/model";
import { type ApiCalls, NO_OBJECT } from "../api-call/api-call.ts";
import { CallRound } from "../calls/call-round.ts";
import {
  type FanOutCall,
  itemCalls,
  membersSoFar,
  parallelCalls,
  withMembers,
} from "../calls/fan-out-calls.ts";
import { FanOutState, forLetter } from "../calls/fan-out-state.ts";
import type { Forwarder } from "../calls/forwarder.ts";
import type { StepCaller } from "../calls/step-caller.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { expressionFailure, finalFailure, type SendFailure } from "../failure/send-failure.ts";
import { idSuffixOf } from "../progress/progress.ts";
import { seal, tooMuchProgress } from "../progress/seal.ts";
import { continuationOf, continueLater } from "../progress/store-again.ts";
import { PASSED, type SendResult } from "../transport/send.ts";
import type { ActionHandler, Attempt } from "./handler.ts";
import { evaluateFor, stepAddressOf } from "./step-expressions.ts";

interface Parts {
  readonly context: DispatchContext;
  readonly binding: Binding;
  readonly caller: StepCaller;
  readonly forwarder: Forwarder;
  readonly apiCalls: ApiCalls;
}

/**
 * Makes the calls of a `parallel` or a `forEach`. If some must wait for a retry, it stores the event
 * again with what has finished, so that no finished call is made twice.
 */
export class FanOutHandler implements ActionHandler<FanOut> {
  readonly #parts: Parts;
  readonly #lists = new WeakMap<FanOut, Program<string>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async handle(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    action: FanOut,
  ): Promise<SendResult> {
    const { context, forwarder, apiCalls } = this.#parts;
    const address = stepAddressOf(attempt);
    // A step that has begun its calls finishes them, whatever `when` says by now.
    if (attempt.message.progress?.finished === undefined) {
      const isWanted = await apiCalls.of(action).condition(event, attempt.isPermitted);
      if (isWanted.kind !== "evaluated") return expressionFailure(isWanted, address);
      const skipped = { ...PASSED, isSkipped: true };
      if (!isWanted.result) return forwarder.passOn(attempt, skipped, event);
    }
    if (routesOf(action).some(({ result }) => result !== undefined) && !dataEditor(event)) {
      return finalFailure("expression", address, 422, NO_OBJECT);
    }
    if (action.kind === "parallel")
      return this.#callAll(attempt, event, action, parallelCalls(action));

    const list = await evaluateFor(context, attempt, this.#listOf(action), event);
    if (list.kind !== "evaluated") return expressionFailure(list, address);
    const calls = itemCalls(action.call, list.result);
    if (typeof calls === "string") return finalFailure("expression", address, 422, calls);
    return this.#callAll(attempt, event, action, calls);
  }

  async #callAll(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    action: FanOut,
    calls: readonly FanOutCall[],
  ): Promise<SendResult> {
    const { context, binding, caller, forwarder } = this.#parts;
    const state = new FanOutState(attempt, event, context.store.sizes.dataBytes);
    const left = calls.filter(({ id }) => state.finished[id] === undefined);
    const round = new CallRound(
      attempt,
      left.map((call) => state.pending(call, caller)),
      attempt.message.progress?.retries,
      {
        atOnce: action.kind === "forEach" ? action.itemsAtOnce : calls.length,
        isInDoubt: attempt.isInDoubt && attempt.policy.onFailure !== undefined,
      },
    );
    await round.run();

    const progress = { ...state.progress, retries: round.retries };
    const giveUp = (sent: SendFailure): SendFailure => ({
      ...sent,
      ...forLetter(context.store.sizes, action, event, calls, sent.progress ?? progress),
      effect: round.isUnknown ? "unknown" : "known",
    });
    if (round.failure) return giveUp(round.failure);

    if (round.isComplete) {
      const merged = withMembers(event, membersSoFar(action, calls, state.finished, event));
      const refusal = checkSize(merged, context.store.sizes);
      if (refusal) {
        const why = `result: with the results in it, ${refusal.message}`;
        return giveUp(finalFailure("expression", stepAddressOf(attempt), 422, why));
      }
      const sent = await forwarder.passOn(attempt, PASSED, merged, progress);
      if (sent.kind === "accepted" || !round.hasChanged) return sent;
      if (sent.kind === "failed" && !sent.retryable) return giveUp(sent);
    } else if (!round.hasChanged) {
      return { kind: "interrupted", retry: round.nextRetry };
    }

    const sealed = seal(context.store, attempt.message.run, progress, event);
    if (sealed === undefined) return giveUp(tooMuchProgress(stepAddressOf(attempt)));
    const stored = await continueLater(
      context,
      binding,
      attempt,
      continuationOf(attempt, event, sealed),
      `calls${idSuffixOf(attempt.message, progress)}`,
    );
    return stored.kind === "accepted" ? { ...stored, mayLeaveCalls: round.wasStopped } : stored;
  }

  #listOf(action: FanOut & { readonly kind: "forEach" }): Program<string> {
    const list = this.#lists.get(action) ?? compile((each) => each.value("forEach", action.items));
    this.#lists.set(action, list);
    return list;
  }
}
