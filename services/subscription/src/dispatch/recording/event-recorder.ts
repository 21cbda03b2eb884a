import { ACK, type AckAction, type InFlightMessage, NAK, TERM } from "@millrace/store";
import type { Failed, Outcome } from "../observe/observer.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { Attempt } from "../handlers/handler.ts";
import { claimEnd } from "../undo/repeats.ts";
import { startUndo } from "../undo/start-undo.ts";
import { AttemptCounter } from "./attempt-counter.ts";
import { DeadLetterWriter } from "./dead-letter-writer.ts";
import { HistoryRecorder } from "./history-recorder.ts";
import type { Recorder } from "./recorder.ts";

/** How long an event waits in its channel when the dead-letter store has no room for it. */
const NO_ROOM_DELAY_MS = 10_000;

/**
 * Records the attempts on a channel's events: each in history, with a count for a retry, and with a
 * dead letter for the end.
 */
export class EventRecorder implements Recorder<DecodedEvent> {
  readonly #context: DispatchContext;
  readonly #binding: DeliveryGuard["binding"];
  readonly #counter: AttemptCounter;
  readonly #deadLetters: DeadLetterWriter;
  readonly #history: HistoryRecorder;

  constructor(context: DispatchContext, { binding, consumer, fence }: DeliveryGuard) {
    this.#context = context;
    this.#binding = binding;
    this.#counter = new AttemptCounter(context, consumer, fence);
    this.#deadLetters = new DeadLetterWriter(context, binding, fence);
    this.#history = new HistoryRecorder(context.store, binding);
  }

  loadAttempts(message: InFlightMessage): Promise<void> {
    return this.#counter.load(message);
  }

  postpone(message: InFlightMessage, policy: ActivePolicy): Promise<AckAction> | undefined {
    return this.#counter.postponeIfEarly(message, policy);
  }

  attemptOf({ retry }: InFlightMessage): number {
    return (retry?.attempts ?? 0) + 1;
  }

  record(
    message: InFlightMessage,
    attempt: Attempt<DecodedEvent>,
    outcome: Outcome,
  ): Promise<AckAction> | AckAction {
    if (outcome.kind === "interrupted")
      return outcome.retry ? this.#counter.postpone(message, outcome.retry) : NAK;
    if (outcome.kind === "failed") return this.#recordFailure(message, attempt, outcome);
    this.#history.accepted(attempt, outcome);
    if (outcome.mayLeaveCalls) return this.#endIfClaimed(message, attempt, ACK);
    this.#counter.forget(message);
    return ACK;
  }

  async #recordFailure(
    message: InFlightMessage,
    attempt: Attempt<DecodedEvent>,
    outcome: Failed,
  ): Promise<AckAction> {
    if (outcome.decision.kind === "retry") {
      this.#history.retried(attempt, outcome);
      return this.#counter.scheduleRetry(message, attempt, outcome.decision.delayMs, outcome);
    }

    if (outcome.decision.kind === "undo") {
      const started = await startUndo(this.#context, this.#binding, attempt, outcome);
      if (started.kind !== "accepted") return NAK;
      this.#history.failed(attempt, outcome);
      return this.record(message, attempt, started);
    }

    const letter = await this.#deadLetters.write(attempt, outcome);
    if (typeof letter === "number") {
      await this.#history.dead(attempt, outcome, letter);
      return this.#endIfClaimed(message, attempt, TERM);
    }
    this.#history.retried(attempt, outcome);
    if (letter === "stopped") return NAK;
    await this.#counter.countUnscheduled(message, attempt);
    return { kind: "nak", delayMs: NO_ROOM_DELAY_MS };
  }

  /** If this delivery cannot claim the event's end, it leaves the event for a repeat. */
  async #endIfClaimed(
    message: InFlightMessage,
    attempt: Attempt<DecodedEvent>,
    end: AckAction,
  ): Promise<AckAction> {
    if (await claimEnd(this.#context.store, attempt)) {
      this.#counter.forget(message);
      return end;
    }
    this.#counter.markInDoubt(message);
    return NAK;
  }
}
