import {
  type SchedulingStep,
  STEP_ANNOTATION,
  scheduledStreamIdOf,
  schedulingSteps,
  waitingTimeMs,
} from "@millrace/model";
import {
  mapConcurrently,
  type Store,
  serverTimeOf,
  streamInfoOf,
  stepTokenOf,
  waitNoteOf,
} from "@millrace/store";
import { HearingCheck } from "./hearing-check.ts";
import { TimerHeap } from "./timer-heap.ts";

/** What has been read of a step's scheduled events. */
interface Index {
  readonly heap: TimerHeap;
  /** Stands for the step that it was read for. */
  readonly step: string | undefined;
  readonly epoch: number;
  readUpTo: number;
}

/** A turn reads and wakes only so many events, so that neither job holds up the other. */
const READ_IN_A_TURN = 10_000;
const WOKEN_IN_A_TURN = 1_024;
/** Events that something else has woken stay in the heap. Past this many, it is read again. */
const STALE_MAX = 100_000;
/** NATS keeps a file of a stream in memory for ten seconds after it was last read. */
const PRELOAD = { aheadMs: 4_000, everyMs: 2_000, fewest: 32, most: 256 };
/** Sorts the events of a step that an edit has replaced before all others. */
const AT_ONCE = Number.NEGATIVE_INFINITY;

/**
 * Wakes one step's scheduled events when they are due. Their times are read from the headers of the
 * stored events, and kept only in memory. So a replica that takes over reads them again, and two
 * replicas that briefly both run a timer wake each event once.
 */
export class StepTimer {
  readonly #store: Store;
  readonly #channelUid: string;
  readonly #hearing: HearingCheck;
  #index: Index | undefined;
  #preloadAtMs = 0;

  constructor(store: Store, channelUid: string) {
    this.#store = store;
    this.#channelUid = channelUid;
    this.#hearing = new HearingCheck(store);
  }

  /** Resolves to how long it is until the next event is due. It is zero if work is left. */
  async turn(): Promise<number> {
    const { jetStream, resources } = this.#store;
    const info = await streamInfoOf(jetStream, scheduledStreamIdOf(this.#channelUid));
    const known = this.#step;
    if (!info?.state.messages || known === undefined) {
      this.#index = undefined;
      return Number.POSITIVE_INFINITY;
    }
    // The server's clock stamped the events, so it also says when they are due.
    const skewMs = serverTimeOf(info) - Date.now();
    const index = this.#indexFor(known, info.state.messages);
    await this.#read(index, info.state);
    const isAllRead = index.readUpTo >= info.state.last_seq;

    void this.#preload(index, known, Date.now() + skewMs);
    if (dueInMs(index, known, Date.now() + skewMs) <= 0) {
      // An edit that made the wait longer may be in effect, and not yet known here.
      await resources.sync();
      const step = this.#step;
      if (step === undefined || identityOf(step) !== index.step) return 0;
      if (!(await this.#wakeDue(index, step, Date.now() + skewMs))) return Number.POSITIVE_INFINITY;
    }
    return isAllRead ? Math.max(dueInMs(index, known, Date.now() + skewMs), 0) : 0;
  }

  /** After a turn that failed, it is not known which events have been woken. */
  forget(): void {
    this.#index = undefined;
  }

  get #step(): SchedulingStep | undefined {
    return schedulingSteps(this.#store.resources).get(this.#channelUid);
  }

  /** A server that has lost writes gives their sequences to other events, so a reconnect starts anew. */
  #indexFor(step: SchedulingStep, stored: number): Index {
    const { epoch } = this.#store.jetStream.client;
    const index = this.#index;
    const identity = identityOf(step);
    const isCurrent = index?.epoch === epoch && index.step === identity;
    if (isCurrent && index.heap.size <= 2 * stored + STALE_MAX) return index;
    return (this.#index = { heap: new TimerHeap(), step: identity, epoch, readUpTo: 0 });
  }

  async #read(index: Index, stored: { first_seq: number; last_seq: number }): Promise<void> {
    const from = Math.max(index.readUpTo + 1, stored.first_seq);
    const to = Math.min(from + READ_IN_A_TURN - 1, stored.last_seq);
    if (from > to) return;
    const range = { subjects: [">"], from, to, headersOnly: true };
    for await (const page of this.#store.channels.read(
      scheduledStreamIdOf(this.#channelUid),
      range,
    )) {
      for (const { headers, sequence } of page) {
        const note = waitNoteOf(headers);
        index.heap.push(note && note.step === index.step ? note.startMs : AT_ONCE, sequence);
      }
    }
    index.readUpTo = to;
  }

  /**
   * Events with times of their own lie all over the stream's files, and NATS takes about 20 ms to load
   * each file. When many such events are about to be due, reading a sample has that done in good time.
   */
  async #preload({ heap }: Index, { wait }: SchedulingStep, nowMs: number): Promise<void> {
    if (wait?.kind !== "until" || performance.now() < this.#preloadAtMs) return;
    const sample = heap.peek(nowMs + PRELOAD.aheadMs, PRELOAD.most);
    if (sample.length < PRELOAD.fewest) return;
    this.#preloadAtMs = Number.POSITIVE_INFINITY;
    const stream = scheduledStreamIdOf(this.#channelUid);
    const read = (sequence: number): Promise<unknown> => this.#store.channels.get(stream, sequence);
    // A read that fails here is made again when its event is due.
    await mapConcurrently(sample, read, { limit: 2, stopOnError: true }).catch(() => undefined);
    this.#preloadAtMs = performance.now() + PRELOAD.everyMs;
  }

  /** Resolves to false if the due events must wait until the step has heard its Broker's events. */
  async #wakeDue({ heap }: Index, step: SchedulingStep, nowMs: number): Promise<boolean> {
    const { scheduled } = this.#store;
    if (step.wait === undefined || heap.earliestMs === AT_ONCE) {
      await scheduled.wakeAt(step, take(heap, AT_ONCE), "recheck");
      return true;
    }
    const waitMs = waitingTimeMs(step.wait);
    const upToMs =
      step.wait.kind === "waitFor"
        ? await this.#hearing.heardUpToMs(step, step.wait.broker, heap.earliestMs + waitMs, nowMs)
        : nowMs;
    const due = take(heap, upToMs - waitMs);
    await scheduled.wakeAt(step, due, "due");
    return due.length > 0;
  }
}

function identityOf({ subscription, wait }: SchedulingStep): string | undefined {
  return wait && stepTokenOf(subscription.metadata.annotations?.[STEP_ANNOTATION], wait);
}

function dueInMs({ heap }: Index, { wait }: SchedulingStep, nowMs: number): number {
  return heap.earliestMs + (wait ? waitingTimeMs(wait) : 0) - nowMs;
}

function take(heap: TimerHeap, startedByMs: number): number[] {
  const sequences: number[] = [];
  while (heap.earliestMs <= startedByMs && sequences.length < WOKEN_IN_A_TURN)
    sequences.push(heap.pop());
  return sequences;
}
