import { type Floor, sameRevision } from "@millrace/model";
import { sendEnvelope } from "@millrace/store";
import type { Depot } from "./depot.ts";
import { EventWork } from "./events.ts";
import { Fence } from "./fence.ts";
import { Lane } from "./lane.ts";
import { LetterWork } from "./letters.ts";

/** One Subscription's deliveries on this replica: a lane for its events, and one for its sink. */
export class Run {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;
  readonly #events: Lane;
  #letters: Lane | undefined;

  constructor(depot: Depot, floor: Floor) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = new Fence(depot, floor);
    const consumer = depot.store.consumers.ofEvents(floor.channelUid, floor.revision.uid);
    this.#events = new Lane(depot, consumer, new EventWork(depot, floor, this.#fence));
  }

  /** Takes up the policy that the floor asks for. {@link tend} tries again if this fails. */
  async update(): Promise<void> {
    if (this.#fence.isBehind) await this.#fence.refresh().catch(() => undefined);
    if (this.#letters === undefined && this.#fence.lastSeen?.action.deadLetterSink) {
      const consumer = this.#depot.store.consumers.ofLetters(this.#floor.revision.uid);
      const work = new LetterWork(this.#depot, this.#floor, this.#fence);
      this.#letters = new Lane(this.#depot, consumer, work);
    }
    for (const lane of this.#lanes) lane.fill();
  }

  /** Answers `serve`, if this replica is now delivering under exactly that revision. */
  async confirm({ channel, revision }: Floor): Promise<void> {
    await this.update();
    if (sameRevision(this.#fence.lastSeen?.revision, revision)) {
      sendEnvelope(this.#depot, { to: channel, message: { kind: "serving", revision } });
    }
  }

  tend(now: number): void {
    for (const lane of this.#lanes) lane.tend(now);
    void this.update();
  }

  reconnected(): void {
    for (const lane of this.#lanes) lane.reconnected();
  }

  /** Events that have arrived are still delivered, until {@link abandon} is called. */
  async drain(): Promise<void> {
    // Those that wait for a policy have nothing to finish.
    if (this.#fence.lastSeen === undefined && !this.#fence.isBehind) this.abandon();
    await Promise.all(this.#lanes.map((lane) => lane.drain()));
  }

  /** Whatever is waiting, rather than in a call, is handed back. */
  abandon(): void {
    this.#fence.close();
  }

  get #lanes(): Lane[] {
    return this.#letters ? [this.#events, this.#letters] : [this.#events];
  }
}
