import { type Floor, hasFlowControl, type Obstacle, sameRevision } from "@millrace/model";
import { floorKey, sendEnvelope } from "@millrace/store";
import { Checkpoint } from "./checkpoint.ts";
import type { Depot } from "./depot.ts";
import { Delivery } from "./delivery.ts";
import { Fence } from "./fence.ts";
import { Lane } from "./lane.ts";
import { LetterWork } from "./letters.ts";
import { combine } from "./watching/observer.ts";
import type { Job } from "./pacing/job.ts";
import { Scheduler } from "./pacing/scheduler.ts";
import { Rescheduler } from "./retrying/rescheduler.ts";
import { Router } from "./routing/router.ts";
import { hasCredentials } from "./secrets/proof.ts";
import { Witness } from "./watching/witness.ts";

interface GuardedLane {
  readonly lane: Lane;
  readonly checkpoint: Checkpoint;
}

/** One Subscription's deliveries on this replica: a lane for its events, and one for its sink. */
export class Run {
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #fence: Fence;
  readonly #witness: Witness;
  readonly #job: Job;
  readonly #scheduler: Scheduler;
  readonly #rescheduler: Rescheduler;
  readonly #events: GuardedLane;
  #letters: GuardedLane | undefined;
  #isDraining = false;

  constructor(depot: Depot, floor: Floor) {
    this.#depot = depot;
    this.#floor = floor;
    this.#fence = new Fence(depot, floor);
    this.#witness = new Witness(depot, floor, () => this.#obstacle);

    const consumer = depot.store.consumers.ofEvents(floor.channelUid, floor.revision.uid);
    const checkpoint = new Checkpoint(depot, floor, this.#fence, "events");
    const observe = combine([depot.observe, this.#witness.observe]);
    this.#job =
      floor.subscription.kind === "Broker"
        ? new Router(depot, floor, this.#fence, depot.observe)
        : new Delivery(depot, floor, this.#fence, observe, this.#witness.openCalls);
    this.#scheduler = new Scheduler(depot, consumer, checkpoint, this.#job);
    this.#rescheduler = new Rescheduler(depot, consumer, this.#fence);
    const lane = new Lane(depot, consumer, this.#scheduler, (sequence, bytes) =>
      depot.store.retention.noteFinished(floor.channelUid, sequence, bytes),
    );
    this.#events = { lane, checkpoint };
  }

  /** The sequences of the events that this replica holds. */
  get inFlight(): number[] {
    return this.#events.lane.sequences;
  }

  /** Takes up the policy that the floor asks for. {@link tend} tries again if this fails. */
  async update(): Promise<void> {
    if (this.#fence.isBehind) await this.#fence.refresh().catch(() => undefined);
    if (this.#isDraining) return;
    this.#rescheduler.follow();
    if (this.#fence.lastSeen?.action.deadLetterSink) this.#letters ??= this.#openLetters();
    for (const { checkpoint } of this.#lanes) await checkpoint.checkSecrets();
    await this.#settleLead();
    for (const { lane } of this.#lanes) lane.fill();
  }

  /** Answers `serve`, if this replica is now delivering under exactly that revision. */
  async confirm({ channel, revision }: Floor): Promise<void> {
    await this.update();
    // So that a missing secret shows by the time that the Subscription is Ready.
    await this.#witness.report();
    if (sameRevision(this.#fence.lastSeen?.revision, revision)) {
      sendEnvelope(this.#depot, { to: channel, message: { kind: "serving", revision } });
    }
  }

  tend(now: number): void {
    for (const { lane } of this.#lanes) lane.tend(now);
    this.#rescheduler.follow();
    if (this.#needsLookingAfter) return void this.update().then(() => this.#witness.report());
    for (const { lane } of this.#lanes) lane.fill();
    void this.#witness.report();
  }

  reconnected(): void {
    for (const { lane } of this.#lanes) lane.reconnected();
  }

  /** Events that have arrived are still delivered, until {@link abandon} is called. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    const drained = Promise.all(this.#lanes.map(({ lane }) => lane.drain()));
    // Those that are held have nothing to finish, and those that wait in order have too much.
    const policy = this.#events.checkpoint.lastSeen;
    if (policy ? policy.action.ordered : !this.#fence.isBehind) this.abandon();
    await drained;

    this.#depot.receipts.flush();
    await this.#witness.report();
    await this.#depot.leads.giveUp(floorKey(this.#floor));
  }

  /** Whatever is waiting, rather than in a call, is handed back. */
  abandon(): void {
    this.#fence.close();
  }

  /** A replica that lacks a secret leaves the lead to one that may have it. */
  async #settleLead(): Promise<void> {
    const { leads } = this.#depot;
    const { standing, missingSecret } = this.#events.checkpoint;
    if (missingSecret === undefined) {
      if (standing === "vacant") await leads.take(floorKey(this.#floor));
    } else if (this.#scheduler.isIdle) {
      await leads.giveUp(floorKey(this.#floor));
    }
  }

  #openLetters(): GuardedLane {
    const consumer = this.#depot.store.consumers.ofLetters(this.#floor.revision.uid);
    const checkpoint = new Checkpoint(this.#depot, this.#floor, this.#fence, "letters");
    const work = new LetterWork(this.#depot, this.#floor, checkpoint);
    return { lane: new Lane(this.#depot, consumer, work), checkpoint };
  }

  /** False for most, and a thousand of those should cost next to nothing each second. */
  get #needsLookingAfter(): boolean {
    const route = this.#fence.lastSeen?.action;
    if (route === undefined) return this.#fence.isBehind;
    const { subscriber, reply, deadLetterSink } = route;
    const lacksLane = deadLetterSink !== undefined && this.#letters === undefined;
    return (
      lacksLane || hasFlowControl(route) || [subscriber, reply, deadLetterSink].some(hasCredentials)
    );
  }

  /** A replica that is leaving takes back what it said. */
  get #obstacle(): Obstacle | undefined {
    if (this.#isDraining) return undefined;
    const message = this.#lanes.map(({ checkpoint }) => checkpoint.missingSecret).find(Boolean);
    return this.#job.obstacle ?? (message ? { reason: "MissingSecret", message } : undefined);
  }

  get #lanes(): GuardedLane[] {
    return this.#letters ? [this.#events, this.#letters] : [this.#events];
  }
}
