import { setTimeout as sleep } from "node:timers/promises";
import {
  displayName,
  entryOf,
  nameOf,
  ownerOf,
  type PingSource,
  type Resource,
  timestamp,
} from "@millrace/model";
import { nextTick, type Schedule } from "@millrace/model/schedule";
import { messageOf } from "@millrace/runtime";
import { ConflictError, causeOf, type Mesh, pack } from "@millrace/store";
import { tickEvent, tickId } from "./event.ts";
import { isFarAhead, nextTickToStore, tickAfterEdit } from "./timing.ts";

const RETRY_MS = 250;
/**
 * Timers ignore a change of the clock and a suspended machine, so the clock is checked this often.
 */
const MAX_SLEEP_MS = 5_000;
/**
 * Shorter delays are routine: a new Channel is still opening, or another replica got there first.
 */
const WARN_AFTER_MS = 5_000;

/**
 * Publishes one PingSource's ticks to its Channel. Every replica tries every tick, so the death of
 * one replica leaves no gap. Three checks prevent duplicates.
 *
 * A replica that comes late, however late, finds the tick recorded as the last one stored. A
 * replica that is overtaken after reading that record fails on the stream's expected last sequence.
 * A replica that reads between another's publish and its record is caught by JetStream's message
 * id.
 */
export class Ticker {
  readonly #mesh: Mesh;
  readonly #running: Promise<void>;
  #source: PingSource;
  #schedule: Schedule;
  /** The time of the next tick to store. */
  #tick: number;
  /**
   * The last tick that JetStream acknowledged to this replica, whether or not it is recorded yet.
   */
  #acknowledged = 0;
  /** The latest time that the clock has shown since it was last set back. */
  #latestTime = Date.now();
  #warnedOf: string | undefined;
  #wakeUp = new AbortController();
  #stopped = false;

  constructor(mesh: Mesh, source: PingSource, schedule: Schedule) {
    this.#mesh = mesh;
    this.#source = source;
    this.#schedule = schedule;
    this.#tick = nextTick(schedule, Date.now());
    this.#running = this.#run();
  }

  get uid(): string {
    return this.#source.metadata.uid;
  }

  update(source: PingSource, schedule: Schedule): void {
    this.#source = source;
    this.#schedule = schedule;
    this.#tick = tickAfterEdit(schedule, this.#tick, Date.now());
    this.#wakeUp.abort();
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.#wakeUp.abort();
    return this.#running;
  }

  async #run(): Promise<void> {
    while (!this.#stopped) {
      this.#followClock();
      const wait = this.#tick - Date.now();
      if (wait > 0) await this.#sleep(Math.min(wait, MAX_SLEEP_MS));
      else await this.#fire().catch((error: unknown) => this.#recover(error));
    }
  }

  /** Plans the next tick again if the clock was set back, since the old one may be years away. */
  #followClock(): void {
    const now = Date.now();
    const wasSetBack = isFarAhead(this.#latestTime, now);
    if (wasSetBack) {
      this.#warn(`goes on from now: the clock was set back from ${timeText(this.#latestTime)}`);
      this.#tick = nextTick(this.#schedule, now);
    }
    if (wasSetBack || now > this.#latestTime) this.#latestTime = now;
  }

  async #sleep(ms: number): Promise<void> {
    if (this.#stopped) return;
    this.#wakeUp = new AbortController();
    await sleep(ms, undefined, { signal: this.#wakeUp.signal }).catch(() => undefined);
  }

  async #fire(): Promise<void> {
    const { resources, channels } = this.#mesh.store;
    const tick = this.#tick;
    const channel = this.#channel();
    const sequence = await channels.lastSequenceOf(channel.metadata.uid);
    // This sync starts after the tick was due, so it sees every edit or deletion made before the
    // tick.
    await resources.sync();
    if (this.#stopped || this.#tick !== tick) return;

    const source = this.#source;
    const activity = resources.activityOf(source);
    const recorded = activity?.lastTick ? Date.parse(activity.lastTick) : 0;
    const isRecordWrong = isFarAhead(recorded, Date.now());
    const lastStored = isRecordWrong ? 0 : recorded;
    this.#tick = nextTickToStore(this.#schedule, tick, lastStored, Date.now());
    if (this.#tick !== tick) return this.#warnOfSkipped(Math.max(lastStored, tick - 1));

    if (this.#acknowledged !== tick) await this.#publish(tick, channel, sequence);
    this.#acknowledged = tick;
    this.#warnedOf = undefined;
    await resources.writeActivity(source.metadata.uid, { lastTick: timeText(tick) }, activity);
    if (isRecordWrong) {
      this.#warn(
        `goes on from now: its last tick, ${timeText(recorded)}, is in the future; check the clocks`,
      );
    }
    if (this.#tick === tick) this.#tick = nextTick(this.#schedule, tick);
  }

  #channel(): Resource<"Channel"> {
    const channel = this.#mesh.store.resources.get(entryOf(nameOf(this.#source)));
    if (channel && ownerOf(channel)?.uid === this.#source.metadata.uid) return channel;
    throw new Error("its channel is not made yet");
  }

  async #publish(tick: number, channel: Resource<"Channel">, sequence: number): Promise<void> {
    const { store } = this.#mesh;
    const { headers, body } = pack(await tickEvent(this.#source, tick), { carried: [], hops: 0 });
    const { uid } = channel.metadata;
    const expectations = [
      // A PingSource that is recreated under the same name has the same subject, but a new stream.
      ["Nats-Expected-Stream", store.layout.channelStream(uid)],
      ["Nats-Expected-Last-Sequence", String(sequence)],
    ] as const;
    const message = { headers: [...headers, ...expectations], body };
    const subject = store.layout.address(nameOf(channel));
    const id = tickId(this.#source, tick);
    const published = await store.writer.publish({ uid, subject, message, id, isNew: true });
    if (published.kind === "conflict") throw new ConflictError("another event was stored first");
    if (published.kind !== "stored") throw new Error(causeOf(published));
  }

  #recover(error: unknown): Promise<void> {
    const cause = messageOf(error);
    const isRoutine = error instanceof ConflictError || Date.now() - this.#tick < WARN_AFTER_MS;
    if (!isRoutine && cause !== this.#warnedOf) {
      this.#warnedOf = cause;
      this.#warn(`cannot store its ticks: ${cause}`);
    }
    return this.#sleep(RETRY_MS);
  }

  #warnOfSkipped(handledUpTo: number): void {
    const first = nextTick(this.#schedule, handledUpTo);
    if (first >= this.#tick) return;
    this.#warn(`skips its ticks from ${timeText(first)} that are over a minute late`);
  }

  #warn(text: string): void {
    const name = nameOf(this.#source);
    this.#mesh.log.warn(name, `${displayName(name)} in namespace ${name.namespace} ${text}`);
  }
}

function timeText(time: number): string {
  return timestamp(new Date(time));
}
