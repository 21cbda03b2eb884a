import { ACK, type AckAction, type InFlightMessage, NAK, TERM } from "@millrace/store";
import type { Outcome } from "../observe/observer.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { Attempt } from "../handlers/handler.ts";
import { AttemptCounter } from "./attempt-counter.ts";
import { DeadLetterWriter } from "./dead-letter-writer.ts";
import type { Recorder } from "./recorder.ts";

/** How long an event waits in its channel when the dead-letter store has no room for it. */
const NO_ROOM_DELAY_MS = 10_000;

/** Records the attempts on a channel's events: a count for a retry, a dead letter for the end. */
export class EventRecorder implements Recorder<DecodedEvent> {
  readonly #counter: AttemptCounter;
  readonly #deadLetters: DeadLetterWriter;

  constructor(context: DispatchContext, { binding, consumer, fence }: DeliveryGuard) {
    this.#counter = new AttemptCounter(context, consumer, fence);
    this.#deadLetters = new DeadLetterWriter(context, binding, fence);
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
    if (outcome.kind === "interrupted") return NAK;
    if (outcome.kind === "failed") return this.#recordFailure(message, attempt, outcome);
    this.#counter.forget(message);
    return ACK;
  }

  async #recordFailure(
    message: InFlightMessage,
    attempt: Attempt<DecodedEvent>,
    { decision, failure, retryAfterMs }: Outcome & { readonly kind: "failed" },
  ): Promise<AckAction> {
    if (decision.kind === "retry") {
      return this.#counter.scheduleRetry(message, attempt, decision.delayMs, retryAfterMs);
    }

    switch (await this.#deadLetters.write(attempt, failure)) {
      case "stored":
        this.#counter.forget(message);
        return TERM;
      case "noRoom":
        await this.#counter.countUnscheduled(message, attempt);
        return { kind: "nak", delayMs: NO_ROOM_DELAY_MS };
      case "stopped":
        return NAK;
    }
  }
}
