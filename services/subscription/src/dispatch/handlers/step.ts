import type { Binding } from "@millrace/model";
import { ACK, type AckAction, type InFlightMessage } from "@millrace/store";
import type { OpenCallsByRole } from "../observe/open-calls.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { checkHopLimit } from "../failure/hop-limit.ts";
import { finalFailure } from "../failure/send-failure.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { SendResult } from "../transport/sender.ts";
import { CallHandler } from "./call.ts";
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
    const { reading, meta } = attempt.message;
    const { action } = attempt.policy;
    const subscriber = this.#context.sender.addressOf(action.subscriber);
    const looping = checkHopLimit(meta.hops + 1, subscriber);
    if (looping) return looping;
    if (reading.kind !== "event")
      return finalFailure("malformed", subscriber, 400, reading.message);
    return this.#handlers[action.kind].handle(attempt, reading.event);
  }
}
