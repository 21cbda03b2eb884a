import { setTimeout as sleep } from "node:timers/promises";
import { type Binding, type HistoryPolicy, historyOfStream } from "@millrace/model";
import {
  type HistoryRecord,
  keysOfEvent,
  NO_ATTEMPT,
  type Output,
  type RecordedOutcome,
  type RecordedReader,
  type Store,
} from "@millrace/store";
import type { DecodedEvent, DecodedLetter } from "../decode.ts";
import type { ActivePolicy } from "../guard/fence.ts";
import type { Attempt } from "../handlers/handler.ts";
import type { Failed, Outcome } from "../observe/observer.ts";
import type { Accepted } from "../transport/send.ts";

/** What Knative's channels answer. An event that is stored in the mesh gets no real response. */
const STORED_CODE = 202;
const NO_OUTPUTS: readonly Output[] = [];
/** An event waits no longer than this for its dead letter's record. */
const FLUSH_PATIENCE_MS = 250;

/** Gives history a record of each attempt of one Subscription, Trigger or router. */
export class HistoryRecorder {
  readonly #store: Store;
  readonly #binding: Binding;
  #reader: RecordedReader | undefined;

  constructor(store: Store, binding: Binding) {
    this.#store = store;
    this.#binding = binding;
  }

  accepted(attempt: Attempt<DecodedEvent>, outcome: Accepted): void {
    if (this.#policy.keepMs === 0 || outcome.isAlreadyRecorded) return;
    const { response, isSkipped, endedEarly, outputs, filterError, deferral } = outcome;
    if (outcome.isSummary) {
      const how = deferral?.kind ?? (isSkipped ? "skipped" : "delivered");
      const record = this.#recordOf({ ...attempt, number: 0 }, how, 0, outputs);
      const particulars =
        deferral?.kind === "scheduled"
          ? { scheduled: deferral.sequence, dueMs: deferral.dueMs }
          : undefined;
      return this.#store.historyWriter.add({ ...record, particulars });
    }
    const code = response?.status ?? (isSkipped ? 0 : STORED_CODE);
    const how = isSkipped ? "skipped" : endedEarly ? "stopped" : "delivered";
    const record = this.#recordOf(attempt, how, code, outputs);
    this.#store.historyWriter.add(record, filterError ? Buffer.from(filterError) : undefined);
  }

  retried(attempt: Attempt<DecodedEvent>, outcome: Failed): void {
    this.#addFailure(attempt, outcome, "retried");
  }

  /** A failure for good that an undo follows. If it sums up several calls, each has its record. */
  failed(attempt: Attempt<DecodedEvent>, outcome: Failed): void {
    const isRecorded = outcome.isSummary && outcome.failure.call !== undefined;
    if (!isRecorded) this.#addFailure(attempt, outcome, "failed");
  }

  /** One of a step's several calls. */
  call(attempt: Attempt<DecodedEvent>, call: string, outcome: Outcome): void {
    if (outcome.kind === "interrupted" || this.#policy.keepMs === 0) return;
    if (outcome.kind === "failed") {
      const how = outcome.decision.kind === "retry" ? "retried" : "failed";
      return this.#addFailure(attempt, outcome, how, { call });
    }
    const { response, isSkipped, outputs } = outcome;
    const code = response?.status ?? (isSkipped ? 0 : STORED_CODE);
    const record = this.#recordOf(attempt, isSkipped ? "skipped" : "delivered", code, outputs);
    this.#store.historyWriter.add({ ...record, particulars: { call } });
  }

  /** The dead letter of an undo that failed. The event's other undos go on. */
  deadUndo(attempt: Attempt<DecodedEvent>, outcome: Failed, letter: number): void {
    this.#addFailure(attempt, outcome, "dead", { letter, call: outcome.failure.call });
  }

  /** Waits until the record is stored. If a crash lost it, the run would seem to have ended well. */
  async dead(attempt: Attempt<DecodedEvent>, outcome: Failed, letter: number): Promise<void> {
    const how = outcome.failure.undo === "undone" ? "undone" : "dead";
    this.#addFailure(attempt, outcome, how, { letter });
    const patience = sleep(FLUSH_PATIENCE_MS, undefined, { ref: false });
    await Promise.race([this.#store.historyWriter.flush(), patience]);
  }

  taken(attempt: Attempt<DecodedLetter>, { outputs = NO_OUTPUTS }: Accepted, letter: number): void {
    const { run } = attempt.message;
    if (run === undefined || this.#policy.keepMs === 0) return;
    this.#store.historyWriter.add({
      ...NO_ATTEMPT,
      sequence: 0,
      storedAtMs: 0,
      run,
      reader: this.#readerUnder(attempt.policy),
      timeMs: Date.now(),
      outcome: "taken",
      outputs,
      particulars: { letter },
    });
  }

  get #policy(): HistoryPolicy {
    return historyOfStream(this.#binding.channelUid, this.#store.resources);
  }

  #addFailure(
    attempt: Attempt<DecodedEvent>,
    outcome: Failed,
    how: RecordedOutcome,
    more?: HistoryRecord["particulars"],
  ): void {
    if (this.#policy.keepMs === 0) return;
    const { reason, code, cause, detail } = outcome.failure;
    const hasResponse = cause === undefined;
    const counted = outcome.isSummary ? { ...attempt, number: 0 } : attempt;
    const record = this.#recordOf(counted, how, hasResponse ? code : 0, NO_OUTPUTS);
    const particulars = { reason, note: cause, ...more };
    this.#store.historyWriter.add({ ...record, particulars }, hasResponse ? detail : undefined);
  }

  #recordOf(
    { message, number, policy, startedAtMs }: Attempt<DecodedEvent>,
    outcome: RecordedOutcome,
    code: number,
    outputs = NO_OUTPUTS,
  ): HistoryRecord {
    return {
      run: message.run,
      reader: this.#readerUnder(policy),
      sequence: message.sequence,
      storedAtMs: message.storedAtMs,
      number,
      timeMs: startedAtMs,
      durationMs: Math.max(0, Date.now() - startedAtMs),
      code,
      outcome,
      keys: keysOfEvent(message.event, this.#policy.index),
      outputs,
    };
  }

  /** The same object each time, so that a batch stores it once. */
  #readerUnder({ step }: ActivePolicy): RecordedReader {
    if (this.#reader && this.#reader.step === step) return this.#reader;
    const { subscription, revision, channelUid } = this.#binding;
    this.#reader = { ...subscription, uid: revision.uid, step, stream: channelUid };
    return this.#reader;
  }
}
