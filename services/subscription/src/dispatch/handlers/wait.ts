import { type CloudEvent, dataEditor } from "@millrace/events";
import { compile, type Program } from "@millrace/expressions";
import { scheduledStreamIdOf, type WaitAction, waitingTimeMs } from "@millrace/model";
import {
  stepTokenOf,
  type WaitNote,
  waitNoteOf,
  wakeReasonOf,
  withWaitNote,
} from "@millrace/store";
import { NO_OBJECT } from "../api-call/api-call.ts";
import type { DecodedEvent } from "../decode.ts";
import { expressionFailure, finalFailure } from "../failure/send-failure.ts";
import { sealWhatFits } from "../progress/seal.ts";
import { continuationOf, storePatiently } from "../progress/store-again.ts";
import { PASSED, type SendResult } from "../transport/send.ts";
import { readUntil } from "../waits/decide-wait.ts";
import { AwaitedEvents, type WaitParts } from "../waits/awaited-events.ts";
import type { ActionHandler, Attempt } from "./handler.ts";
import { evaluateFor, stepAddressOf } from "./step-expressions.ts";

/** One policy's wait, compiled. The expression is the time of an `until`, or the key of a `waitFor`. */
interface Compiled {
  readonly step: string;
  readonly expression: Program<string> | undefined;
}

/**
 * Handles `delay`, `until` and `waitFor`. An event that must wait leaves the Channel for the step's
 * scheduled events, and comes here again when something wakes it.
 */
export class WaitHandler implements ActionHandler<WaitAction> {
  readonly #parts: WaitParts;
  readonly #awaited: AwaitedEvents;
  readonly #compiled = new WeakMap<WaitAction, Compiled>();

  constructor(parts: WaitParts) {
    this.#parts = parts;
    this.#awaited = new AwaitedEvents(parts);
  }

  async handle(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    action: WaitAction,
  ): Promise<SendResult> {
    const { context, forwarder, apiCalls } = this.#parts;
    const { message } = attempt;
    const { wait } = action;
    const { step, expression } = this.#compile(attempt, action);
    const address = stepAddressOf(attempt);
    const stored = message.isOwn ? waitNoteOf(message.headers) : undefined;
    const earlier = stored?.step === step ? stored : undefined;
    const isDue = earlier !== undefined && wakeReasonOf(message.headers) === "due";
    if (isDue && wait.kind !== "waitFor") return forwarder.passOn(attempt, PASSED, event);

    if (earlier === undefined) {
      const isWanted = await apiCalls.of(action).condition(event, attempt.isPermitted);
      if (isWanted.kind !== "evaluated") return expressionFailure(isWanted, address);
      if (!isWanted.result) return forwarder.passOn(attempt, { ...PASSED, isSkipped: true }, event);
    }
    const value = expression && (await evaluateFor(context, attempt, expression, event));
    if (value && value.kind !== "evaluated") return expressionFailure(value, address);

    // The stored time is cut to a whole millisecond, and no wait may end early.
    const sinceMs = earlier?.startMs ?? message.storedAtMs + 1;
    if (wait.kind === "waitFor") {
      if (action.result !== undefined && !dataEditor(event)) {
        return finalFailure("expression", address, 422, NO_OBJECT);
      }
      const note = { step, startMs: sinceMs, key: value?.result ?? "" };
      const waiter = { attempt, event, action, wait, note, isDue };
      return this.#awaited.settle(waiter, () => this.#schedule(attempt, event, action, note));
    }

    const startMs = value ? readUntil(value.result, Date.now()) : sinceMs;
    if (typeof startMs === "string") return finalFailure("expression", address, 422, startMs);
    if (startMs + waitingTimeMs(wait) <= Date.now() && !action.ordered) {
      return forwarder.passOn(attempt, PASSED, event);
    }
    return this.#schedule(attempt, event, action, { step, startMs });
  }

  async #schedule(
    attempt: Attempt<DecodedEvent>,
    event: CloudEvent,
    { wait }: WaitAction,
    note: WaitNote,
  ): Promise<SendResult> {
    const { context, binding } = this.#parts;
    const { store } = context;
    const { run, progress, ownKey } = attempt.message;
    const sealed = sealWhatFits(store, run, progress, event);
    const stored = await storePatiently(store, attempt, {
      uid: scheduledStreamIdOf(binding.channelUid),
      subject: store.scheduled.subjectOf(binding.channelUid, note.key),
      message: withWaitNote(continuationOf(attempt, event, sealed), note),
      id: ownKey,
    });
    if (stored.kind !== "stored") return stored;
    const dueMs = note.startMs + waitingTimeMs(wait);
    return { ...PASSED, deferral: { kind: "scheduled", sequence: stored.sequence, dueMs } };
  }

  #compile({ policy }: Attempt<DecodedEvent>, action: WaitAction): Compiled {
    const { wait } = action;
    const compiled = this.#compiled.get(action) ?? {
      step: stepTokenOf(policy.step, wait),
      expression:
        wait.kind === "delay"
          ? undefined
          : compile((compiler) =>
              wait.kind === "until"
                ? compiler.value("until", wait.expression)
                : compiler.key("waitFor.key", wait.key),
            ),
    };
    this.#compiled.set(action, compiled);
    return compiled;
  }
}
