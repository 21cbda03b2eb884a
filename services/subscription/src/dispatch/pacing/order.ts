import { setTimeout as sleep } from "node:timers/promises";
import { MIB } from "@millrace/model";
import type { BodyHold, ConsumerAddress, Delivered } from "@millrace/store";
import type { Checkpoint, Permit } from "../checkpoint.ts";
import type { Depot } from "../depot.ts";
import { afterBug, HAND_BACK, SETTLED, type Settlement } from "../lane.ts";
import { waitAfter } from "../retrying/schedule.ts";
import { Gate } from "./gate.ts";
import type { Job } from "./job.ts";
import type { Throttle } from "./throttle.ts";

type Content = Pick<Delivered, "headers" | "body">;

/** One event in the line of its key. */
interface Place {
  readonly envelope: Omit<Delivered, keyof Content>;
  /** Unset when there was no memory to spare for it. It is then read again for each attempt. */
  readonly content: Content | undefined;
  /** Its part of the process's budget, which it has only while its body is in memory. */
  readonly hold: BodyHold;
  /** The lead under which it arrived. Under any other, another replica may have delivered it. */
  readonly term: number;
  readonly leave: (settlement: Settlement) => void;
  attempts: number;
  isSettling: boolean;
}

/** Well below a consumer's part of the pull budget, or no further event could be pulled. */
const CONTENT_BUDGET_BYTES = 2 * MIB;
const LOOK_UP_MS = 250;

/**
 * Delivers the events of each `partitionkey` one at a time, in the order that they were stored.
 * Retries wait here and not in JetStream, which would let later events pass them.
 */
export class Order {
  readonly #depot: Depot;
  readonly #consumer: ConsumerAddress;
  readonly #checkpoint: Checkpoint;
  readonly #throttle: Throttle;
  readonly #job: Job;
  readonly #gate = new Gate(() => this.#holdsAll());
  readonly #lines = new Map<string, Place[]>();
  readonly #places = new Set<Place>();
  #contentBytes = 0;

  constructor(
    depot: Depot,
    consumer: ConsumerAddress,
    checkpoint: Checkpoint,
    throttle: Throttle,
    job: Job,
  ) {
    this.#depot = depot;
    this.#consumer = consumer;
    this.#checkpoint = checkpoint;
    this.#throttle = throttle;
    this.#job = job;
  }

  /** Resolves once the event is settled, or is to be handed back. */
  join(
    { headers, body, ...envelope }: Delivered,
    hold: BodyHold,
    key: string,
    term: number,
  ): Promise<Settlement> {
    this.#gate.received(envelope.position);
    const fits = hold.mayWait() && this.#contentBytes + body.length <= CONTENT_BUDGET_BYTES;
    const content = fits ? { headers, body } : undefined;
    this.#contentBytes += content?.body.length ?? 0;
    if (!fits) hold.release();
    return new Promise((leave) => {
      this.#enter(key, { envelope, content, hold, term, leave, attempts: 0, isSettling: false });
    });
  }

  sawRepeat(position: number): void {
    this.#gate.received(position);
  }

  #enter(key: string, place: Place): void {
    const { sequence } = place.envelope;
    this.#places.add(place);
    const line = this.#lines.get(key);
    if (line === undefined) return void this.#workThrough(key, [place]);
    line.splice(line.findLastIndex(({ envelope }) => envelope.sequence < sequence) + 1, 0, place);
  }

  async #workThrough(key: string, line: Place[]): Promise<void> {
    this.#lines.set(key, line);
    for (let place = line[0]; place; place = line[0]) {
      if (this.#isDismissed(place)) this.#leave(line, place, HAND_BACK);
      else if (!this.#gate.isOpen) await this.#gate.tryOpening();
      else await this.#advance(line, place);
    }
    this.#lines.delete(key);
  }

  async #advance(line: Place[], place: Place): Promise<void> {
    await place.hold.regain();
    const settlement = await this.#throttle
      .inTurn((permit) => this.#attempt(place, permit))
      .catch((error: unknown) => afterBug(this.#depot.log, error));
    if (place.content === undefined) place.hold.release();
    if (settlement.kind === "retry")
      return this.#wait(place, settlement.delayMs, settlement.askedMs);
    if (settlement.kind === "handBack") return this.#wait(place, 0);

    // Until JetStream knows, a crash would bring this event back after the next one.
    place.isSettling = true;
    const how = settlement.kind === "dead" ? "dead" : "delivered";
    while (!(await this.#depot.receipts.settle([{ receipt: place.envelope.receipt, how }]))) {
      if (this.#isDismissed(place)) return this.#leave(line, place, HAND_BACK);
      await sleep(LOOK_UP_MS);
    }
    this.#leave(line, place, SETTLED);
  }

  async #attempt(place: Place, permit: Permit): Promise<Settlement> {
    if (this.#isDismissed(place)) return HAND_BACK;
    const { envelope } = place;
    const { consumers } = this.#depot.store;
    const content = place.content ?? (await consumers.reread(this.#consumer, envelope.sequence));
    if (content === undefined) return { kind: "delivered" };

    const settlement = await this.#job.run({ ...envelope, ...content }, place.attempts + 1, permit);
    if (settlement.kind !== "handBack") place.attempts++;
    return settlement;
  }

  /** With `askedMs` the wait is the policy's, and follows an edit of it. */
  async #wait(place: Place, delayMs: number, askedMs?: number): Promise<void> {
    const startMs = performance.now();
    const leftMs = (): number => {
      const route = this.#checkpoint.fence.lastSeen?.action;
      const waitMs =
        route && askedMs !== undefined ? waitAfter(route, place.attempts, askedMs) : delayMs;
      return Math.max(0, Math.ceil(startMs + waitMs - performance.now()));
    };
    do await sleep(Math.min(leftMs(), LOOK_UP_MS));
    while (leftMs() > 0 && !this.#isDismissed(place));
  }

  #leave(line: Place[], place: Place, settlement: Settlement): void {
    if (settlement.kind === "handBack") this.#gate.shut();
    line.splice(line.indexOf(place), 1);
    this.#places.delete(place);
    this.#contentBytes -= place.content?.body.length ?? 0;
    place.leave(settlement);
  }

  /** A pause or a missing reference only holds the lines. These end them. */
  #isDismissed(place: Place): boolean {
    const { fence, standing, term } = this.#checkpoint;
    if (fence.isClosed || standing !== "ours" || term !== place.term) return true;
    const policy = fence.lastSeen;
    return policy !== undefined && !policy.action.ordered;
  }

  async #holdsAll(): Promise<boolean> {
    const state = await this.#depot.store.consumers.at(this.#consumer);
    if (state === undefined) return false;
    const held = [...this.#places].filter(
      ({ envelope, isSettling }) => envelope.sequence <= state.deliveredUpTo && !isSettling,
    );
    return held.length >= state.inProgress;
  }
}
