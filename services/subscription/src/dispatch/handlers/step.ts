import { setTimeout as sleep } from "node:timers/promises";
import type { CloudEvent } from "@millrace/events";
import type { TriggerFilters } from "@millrace/events/filter";
import { eventInput } from "@millrace/expressions";
import type { Binding } from "@millrace/model";
import {
  ACK,
  type AckAction,
  CANCELLED,
  type InFlightMessage,
  instructionOf,
  isOutage,
  wakeReasonOf,
} from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { checkHopLimit } from "../failure/hop-limit.ts";
import { finalFailure, type SendFailure } from "../failure/send-failure.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { Outcome } from "../observe/observer.ts";
import { PASSED, type SendResult } from "../transport/send.ts";
import { decideStart } from "../undo/repeats.ts";
import { afterFinalFailure, yieldToUndo } from "../undo/start-undo.ts";
import { runStartOf } from "../waits/run-start.ts";
import type { ActionHandlers } from "./action-handlers.ts";
import { decideFilters } from "./data-filter.ts";
import type { Attempt, Handler } from "./handler.ts";
import { stepAddressOf } from "./step-expressions.ts";

/** An event that met an outage of NATS comes again after this long, and has used no attempt. */
const OUTAGE_WAIT_MS = 250;

/**
 * Handles the events of a Subscription, a Trigger or a flow's step. It makes the checks that every
 * sort of step needs, and then passes the event to the handler for the policy's action.
 */
export class StepHandler implements Handler<DecodedEvent> {
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #replaySubject: string;
  readonly #handlers: ActionHandlers;

  constructor(context: DispatchContext, binding: Binding, handlers: ActionHandlers) {
    this.#context = context;
    this.#binding = binding;
    this.#replaySubject = context.store.layout.replay(binding.channelUid, binding.revision.uid);
    this.#handlers = handlers;
  }

  /** A branch that an edit has removed takes no new event, but still takes its own replays. */
  skip({ sequence, subject }: InFlightMessage, { cutoff }: ActivePolicy): AckAction | undefined {
    const isTooNew = cutoff !== undefined && sequence > cutoff && subject !== this.#replaySubject;
    return isTooNew ? ACK : undefined;
  }

  handle(attempt: Attempt<DecodedEvent>): Promise<SendResult> | SendResult {
    const { reading, meta, headers = [], isOwn, progress } = attempt.message;
    const { action, filters, role, onFailure, needsRunStart } = attempt.policy;
    const address =
      action.kind === "route"
        ? this.#context.sender.addressOf(action.subscriber)
        : stepAddressOf(attempt);
    const looping = checkHopLimit(meta.hops + 1, address);
    if (looping) return looping;
    if (reading.kind !== "event") return finalFailure("malformed", address, 400, reading.message);
    if (isOwn && wakeReasonOf(headers) === "cancelled") {
      const cancelled = finalFailure("cancelled", address, CANCELLED.code, CANCELLED.note);
      return { ...cancelled, attempts: 0, isSummary: true };
    }

    // Only a router writes to a Trigger's stream, and only a gateway to a WebhookSource's.
    const instruction = filters || role === "sink" ? instructionOf(headers) : undefined;
    if (instruction?.kind === "fail")
      return finalFailure("expression", address, 422, instruction.cause);
    // An event that is being retried has matched already.
    if (instruction && filters && attempt.number === 1) {
      return this.#handleIfMatching(attempt, reading.event, filters);
    }
    const isPlain = action.kind === "route" && !(progress ?? onFailure ?? needsRunStart);
    if (isPlain) return this.#handlers.handle(attempt, reading.event);
    return this.#handleWithState(attempt, reading.event);
  }

  giveUp(attempt: Attempt<DecodedEvent>, failure: SendFailure): Outcome {
    return afterFinalFailure(attempt, failure);
  }

  /** Such steps read and write more than their event, and NATS may be away for any of that. */
  async #handleWithState(attempt: Attempt<DecodedEvent>, event: CloudEvent): Promise<SendResult> {
    try {
      const start = await decideStart(this.#context.store, attempt);
      if (start === "alreadyEnded") return { ...PASSED, isSkipped: true, isAlreadyRecorded: true };
      if (start === "yieldToUndo") {
        return await yieldToUndo(this.#context, this.#binding, attempt, attempt.message.progress);
      }
      const dated = await this.#withRunStart(attempt);
      const sent = await this.#handlers.handle(dated, event);
      const isUndated = sent.kind === "failed" && !sent.progress && !sent.failure.undo;
      return isUndated ? { ...sent, progress: dated.message.progress } : sent;
    } catch (error) {
      if (!isOutage(error)) throw error;
      await sleep(OUTAGE_WAIT_MS);
      return { kind: "interrupted" };
    }
  }

  async #withRunStart(attempt: Attempt<DecodedEvent>): Promise<Attempt<DecodedEvent>> {
    const { message, policy } = attempt;
    if (!policy.needsRunStart || message.progress?.startedAtMs !== undefined) return attempt;
    const startedAtMs = await runStartOf(this.#context.store, this.#binding.channelUid, message);
    return { ...attempt, message: { ...message, progress: { ...message.progress, startedAtMs } } };
  }

  /** Decides the filters that the router has left open, because they were slow or they failed. */
  async #handleIfMatching(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    filters: TriggerFilters,
  ): Promise<SendResult> {
    const { policy, isPermitted } = attempt;
    const scope = { root: eventInput(event) };
    const request = { owner: policy.revision.uid, scope, isWanted: isPermitted };
    const match = await decideFilters(this.#context.evaluator, filters, event, request);
    if (match.kind === "failed")
      return { kind: "accepted", isSkipped: true, filterError: match.message };
    if (match.kind === "interrupted" || !isPermitted()) return { kind: "interrupted" };
    if (!match.result) return { kind: "accepted", isSkipped: true };
    return this.#handleWithState(attempt, event);
  }
}
