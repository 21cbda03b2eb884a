import { type Binding, displayName } from "@millrace/model";
import { ACK, type AckAction, type InFlightMessage, TERM } from "@millrace/store";
import type { Outcome } from "../observe/observer.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedLetter } from "../decode.ts";
import type { Attempt } from "../handlers/handler.ts";
import { nakLetter } from "../handlers/sink.ts";
import { HistoryRecorder } from "./history-recorder.ts";
import type { Recorder } from "./recorder.ts";

/** Records the attempts to give dead letters to a sink. Only a success stores anything. */
export class SinkRecorder implements Recorder<DecodedLetter> {
  readonly #context: DispatchContext;
  readonly #subscription: Binding["subscription"];
  readonly #history: HistoryRecorder;

  constructor(context: DispatchContext, binding: Binding) {
    this.#context = context;
    this.#subscription = binding.subscription;
    this.#history = new HistoryRecorder(context.store, binding);
  }

  /** A sink's retries have no limit, so JetStream's rough count of deliveries is good enough. */
  attemptOf({ count }: InFlightMessage): number {
    return count;
  }

  async record(
    message: InFlightMessage,
    attempt: Attempt<DecodedLetter>,
    outcome: Outcome,
  ): Promise<AckAction> {
    const { store, log } = this.#context;
    const { subject, sequence } = message;
    if (outcome.kind === "interrupted") return nakLetter(message);
    if (outcome.kind === "accepted") {
      this.#history.taken(attempt, outcome, sequence);
      await store.deadLetterStore.markTaken({ subject, sequence, ...attempt.message.stored });
      return ACK;
    }
    if (outcome.decision.kind === "retry")
      return { kind: "nak", delayMs: outcome.decision.delayMs };

    const subscription = this.#subscription;
    const { code } = outcome.failure;
    log.warn(
      { subscription, letterId: sequence, code },
      `${displayName(subscription)}: its sink refused dead letter ${sequence} (${code}), which stays stored`,
    );
    return TERM;
  }
}
