import type { CloudEvent } from "@millrace/events";
import type { TriggerFilters } from "@millrace/events/filter";
import { eventInput } from "@millrace/expressions";
import type { Binding } from "@millrace/model";
import { ACK, type AckAction, type InFlightMessage, instructionOf } from "@millrace/store";
import type { OpenCallsByRole } from "../observe/open-calls.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { checkHopLimit } from "../failure/hop-limit.ts";
import { finalFailure } from "../failure/send-failure.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { SendResult } from "../transport/send.ts";
import { CallHandler } from "./call.ts";
import { decideFilters } from "./data-filter.ts";
import type { ActionHandler, Attempt, Handler } from "./handler.ts";

/**
 * Handles the events of a Subscription, a Trigger or a flow's step. It makes the checks that every
 * sort of step needs, and then passes the event to the handler for the policy's action.
 */
export class StepHandler implements Handler<DecodedEvent> {
  readonly #context: DispatchContext;
  readonly #replaySubject: string;
  /** A new sort of step is a new kind of action, and the compiler then asks for its handler here. */
  readonly #handlers: Readonly<Record<ActivePolicy["action"]["kind"], ActionHandler>>;

  constructor(context: DispatchContext, binding: Binding, openCalls: OpenCallsByRole) {
    this.#context = context;
    this.#replaySubject = context.store.layout.replay(binding.channelUid, binding.revision.uid);
    this.#handlers = { route: new CallHandler(context, binding, openCalls) };
  }

  /** A branch that an edit has removed takes no new event, but still takes its own replays. */
  skip({ sequence, subject }: InFlightMessage, { cutoff }: ActivePolicy): AckAction | undefined {
    const isTooNew = cutoff !== undefined && sequence > cutoff && subject !== this.#replaySubject;
    return isTooNew ? ACK : undefined;
  }

  handle(attempt: Attempt<DecodedEvent>): Promise<SendResult> | SendResult {
    const { reading, meta, headers = [] } = attempt.message;
    const { action, filters, role } = attempt.policy;
    const subscriber = this.#context.sender.addressOf(action.subscriber);
    const looping = checkHopLimit(meta.hops + 1, subscriber);
    if (looping) return looping;
    if (reading.kind !== "event")
      return finalFailure("malformed", subscriber, 400, reading.message);

    // Only a router writes to a Trigger's stream, and only a gateway to a WebhookSource's.
    const instruction = filters || role === "sink" ? instructionOf(headers) : undefined;
    if (instruction?.kind === "fail")
      return finalFailure("expression", subscriber, 422, instruction.cause);
    // An event that is being retried has matched already.
    if (instruction && filters && attempt.number === 1) {
      return this.#handleIfMatching(attempt, reading.event, filters);
    }
    return this.#handlers[action.kind].handle(attempt, reading.event);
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
    return this.#handlers[policy.action.kind].handle(attempt, event);
  }
}
