import {
  historyOfStream,
  nameOf,
  type SchedulingStep,
  STEP_ANNOTATION,
  scheduledStreamIdOf,
  schedulingSteps,
} from "@millrace/model";
import { OverwriteBudget } from "../dead-letters/overwrite-budget.ts";
import type { LogWriter } from "../history/log-writer.ts";
import { NO_ATTEMPT } from "../history/records.ts";
import type { Resources } from "../kv/resources.ts";
import type { Withdrawals } from "../kv/withdrawals.ts";
import { getMessage } from "../nats/api-request.ts";
import { UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { mapConcurrently } from "../nats/map-concurrently.ts";
import { causeOf, type Published } from "../nats/publish.ts";
import { tokenOf } from "../nats/token.ts";
import { originOf } from "../publish/envelope.ts";
import type { Runs } from "../publish/runs.ts";
import type { ChannelWriter } from "../publish/writer.ts";
import { deleteMessage, readMessage, readNextOn, type StoredMessage } from "../streams/messages.ts";
import { streamInfoOf } from "../streams/snapshot.ts";
import { type WakeReason, withWakeReason } from "./wait-note.ts";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
  readonly withdrawals: Withdrawals;
  readonly writer: ChannelWriter;
  readonly runs: Runs;
  readonly historyWriter: LogWriter;
}

/** A scheduled event that is back in its Channel. With `isRepeat`, someone else woke it first. */
export type Woken = Published & { readonly kind: "stored" };

/** Overwriting one message stalls its stream for up to 20 ms, which would make a crowd late. */
const OVERWRITTEN_AT_MOST = 10;
/** Each may be as large as an event. */
const WOKEN_AT_ONCE = 64;
const OVERWRITE_BURST_MS = 1_000;
const REPLACED_HEADERS = /^(?:nats-|millrace-(?:origin|run)$)/i;

/**
 * The events that steps hold on purpose. JetStream could hold them as unacknowledged messages, but
 * it rewrites all of those several times a second. So a step moves each such event to a stream that
 * no consumer reads. To wake the event is to move it back, onto the step's replay subject.
 */
export class ScheduledEvents {
  readonly #parts: Parts;
  readonly #overwrites = new OverwriteBudget(undefined, OVERWRITE_BURST_MS);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Undefined if the Channel's step does not wait. */
  async countOf(channelUid: string): Promise<number | undefined> {
    return (await this.#stateOf(channelUid))?.messages;
  }

  /**
   * Whether a Channel has no scheduled event, and also passes `check`. An event moves both ways, so
   * none may have been scheduled during the check.
   */
  async isEmptyAround(channelUid: string, check: () => Promise<boolean>): Promise<boolean> {
    const before = await this.#stateOf(channelUid);
    if (before?.messages || !(await check())) return false;
    return (await this.#stateOf(channelUid))?.last_seq === before?.last_seq;
  }

  /** The subject of a scheduled event. A `waitFor` has one for each key, to find its events by. */
  subjectOf(channelUid: string, key: string | undefined): string {
    const token = key === undefined ? "_" : tokenOf(key);
    return this.#parts.jetStream.layout.waiting(scheduledStreamIdOf(channelUid), token);
  }

  /** Wakes the events that wait for this key, so that each looks for its awaited event. */
  async wakeWaitingFor(step: SchedulingStep, key: string): Promise<void> {
    const { jetStream } = this.#parts;
    const [stream, subject] = [
      this.#streamOf(step.channelUid),
      this.subjectOf(step.channelUid, key),
    ];
    // An event that finds the arrival no use is scheduled again, and must not be woken for ever.
    const last = (await getMessage(jetStream, stream, { last_by_subj: subject }))?.seq ?? 0;
    for (let after = 0; after < last; ) {
      const next = await readNextOn(jetStream, stream, subject, after);
      if (next === undefined || next.sequence > last) return;
      await this.wake(step, [next], "recheck");
      after = next.sequence;
    }
  }

  /** As {@link wake}, by sequence. It passes over the events that are gone. */
  async wakeAt(
    step: SchedulingStep,
    sequences: readonly number[],
    reason: WakeReason,
  ): Promise<Woken[]> {
    const { jetStream } = this.#parts;
    const woken: Woken[] = [];
    for (let at = 0; at < sequences.length; at += WOKEN_AT_ONCE) {
      const reads = sequences
        .slice(at, at + WOKEN_AT_ONCE)
        .map((sequence) => readMessage(jetStream, this.#streamOf(step.channelUid), sequence));
      const messages = (await Promise.all(reads)).filter((message) => message !== undefined);
      woken.push(...(await this.wake(step, messages, reason)));
    }
    return woken;
  }

  /**
   * Moves events back to their Channel, in the order given. Each is stored there before it is removed
   * here, under an id that makes JetStream keep only the first of several wakings.
   */
  async wake(
    step: SchedulingStep,
    messages: readonly StoredMessage[],
    reason: WakeReason,
  ): Promise<Woken[]> {
    const { jetStream, withdrawals } = this.#parts;
    const { epoch } = jetStream.client;
    const withdrawalOf = withdrawals.testFor(scheduledStreamIdOf(step.channelUid), "");
    const kept = messages.filter((message) => withdrawalOf(message) === undefined);
    const results = await Promise.all(kept.map((message) => this.#store(step, message, reason)));

    // A server that has lost writes gives their sequences to other events.
    if (jetStream.client.epoch !== epoch) throw new UnavailableError("the connection broke");
    await this.#remove(
      step.channelUid,
      kept.filter((_message, index) => results[index]?.kind === "stored"),
    );
    return results.map((result) => {
      if (result.kind !== "stored") throw new UnavailableError(causeOf(result));
      return result;
    });
  }

  async #store(
    { channelUid, subscription }: SchedulingStep,
    message: StoredMessage,
    reason: WakeReason,
  ): Promise<Published> {
    const { jetStream, resources, writer, runs, historyWriter } = this.#parts;
    const { uid, annotations } = subscription.metadata;
    const { headers = [], body } = message;
    const run = runs.of(scheduledStreamIdOf(channelUid), message);
    const id = `${originOf(headers) ?? message.sequence}-woken`;
    const copy = { headers: headers.filter(([name]) => !REPLACED_HEADERS.test(name)), body };
    const result = await writer.publish({
      uid: channelUid,
      subject: jetStream.layout.replay(channelUid, uid),
      message: runs.passOn(withWakeReason(copy, reason), id, run),
      id,
      bypassesLimit: true,
    });
    if (result.kind !== "stored" || historyOfStream(channelUid, resources).keepMs === 0) {
      return result;
    }
    const step = annotations?.[STEP_ANNOTATION];
    const timeMs = Date.now();
    historyWriter.add({
      ...NO_ATTEMPT,
      run,
      reader: { ...nameOf(subscription), uid, step, stream: channelUid },
      sequence: result.sequence,
      storedAtMs: timeMs,
      timeMs,
      outcome: "woken",
    });
    return result;
  }

  /** `erase` cannot reach a copy that is already removed, so its bytes are overwritten if time allows. */
  async #remove(channelUid: string, messages: readonly StoredMessage[]): Promise<void> {
    const remove = ({ sequence }: StoredMessage, overwrite: boolean): Promise<void> =>
      deleteMessage(this.#parts.jetStream, this.#streamOf(channelUid), sequence, { overwrite });
    if (messages.length > OVERWRITTEN_AT_MOST) {
      return mapConcurrently(messages, (message) => remove(message, false), {
        limit: WOKEN_AT_ONCE,
        stopOnError: true,
      });
    }
    for (const message of messages) {
      await this.#overwrites.during((overwrite) => remove(message, overwrite));
    }
  }

  async #stateOf(channelUid: string): Promise<{ messages: number; last_seq: number } | undefined> {
    const { jetStream, resources } = this.#parts;
    if (!schedulingSteps(resources).has(channelUid)) return undefined;
    const info = await streamInfoOf(jetStream, scheduledStreamIdOf(channelUid));
    return info?.state ?? { messages: 0, last_seq: 0 };
  }

  #streamOf(channelUid: string): string {
    return this.#parts.jetStream.layout.channelStream(scheduledStreamIdOf(channelUid));
  }
}
