import { setTimeout as sleep } from "node:timers/promises";
import { MIB } from "@millrace/model";
import type { BodyHold, ConsumerAddress, Delivered } from "@millrace/store";
import type { DeliveryGuard, Permit } from "../guard/delivery-guard.ts";
import type { DispatchContext } from "../context.ts";
import { afterBug, NAK, ALREADY_ACKED, type AckAction } from "../consumer-loop.ts";
import { waitAfter } from "../failure/retry-schedule.ts";
import { GapGuard } from "./gap-guard.ts";
import type { Job } from "../handlers/handler.ts";
import type { Throttle } from "./throttle.ts";

type Content = Pick<Delivered, "headers" | "body">;

/** One event in the line of its key. */
interface QueuedMessage {
  readonly info: Omit<Delivered, keyof Content>;
  /** Unset when there was no memory to spare for it. It is then read again for each attempt. */
  readonly content: Content | undefined;
  /** Its part of the process's budget, which it has only while its body is in memory. */
  readonly hold: BodyHold;
  /** The lead under which it arrived. Under any other, another replica may have delivered it. */
  readonly term: number;
  readonly leave: (action: AckAction) => void;
  attempts: number;
  isAcking: boolean;
}

/** Well below a consumer's part of the pull budget, or no further event could be pulled. */
const CONTENT_BUDGET_BYTES = 2 * MIB;
const LOOK_UP_MS = 250;

/**
 * Delivers the events of each `partitionkey` one at a time, in the order that they were stored.
 * Retries wait here and not in JetStream, which would let later events pass them.
 */
export class KeyedQueue {
  readonly #context: DispatchContext;
  readonly #consumer: ConsumerAddress;
  readonly #guard: DeliveryGuard;
  readonly #throttle: Throttle;
  readonly #job: Job;
  readonly #gapGuard = new GapGuard(() => this.#holdsAllUnacked());
  readonly #queues = new Map<string, QueuedMessage[]>();
  readonly #queuedMessages = new Set<QueuedMessage>();
  #contentBytes = 0;

  constructor(
    context: DispatchContext,
    consumer: ConsumerAddress,
    guard: DeliveryGuard,
    throttle: Throttle,
    job: Job,
  ) {
    this.#context = context;
    this.#consumer = consumer;
    this.#guard = guard;
    this.#throttle = throttle;
    this.#job = job;
  }

  /** Resolves once the event is settled, or is to be handed back. */
  join(
    { headers, body, ...info }: Delivered,
    hold: BodyHold,
    key: string,
    term: number,
  ): Promise<AckAction> {
    this.#gapGuard.received(info.position);
    const fits = hold.mayWait() && this.#contentBytes + body.length <= CONTENT_BUDGET_BYTES;
    const content = fits ? { headers, body } : undefined;
    this.#contentBytes += content?.body.length ?? 0;
    if (!fits) hold.release();
    return new Promise((leave) => {
      this.#enter(key, { info, content, hold, term, leave, attempts: 0, isAcking: false });
    });
  }

  sawRepeat(position: number): void {
    this.#gapGuard.received(position);
  }

  #enter(key: string, queued: QueuedMessage): void {
    const { sequence } = queued.info;
    this.#queuedMessages.add(queued);
    const queue = this.#queues.get(key);
    if (queue === undefined) return void this.#processQueue(key, [queued]);
    queue.splice(queue.findLastIndex(({ info }) => info.sequence < sequence) + 1, 0, queued);
  }

  async #processQueue(key: string, queue: QueuedMessage[]): Promise<void> {
    this.#queues.set(key, queue);
    for (let queued = queue[0]; queued; queued = queue[0]) {
      if (this.#isDismissed(queued)) this.#leave(queue, queued, NAK);
      else if (!this.#gapGuard.isOpen) await this.#gapGuard.tryOpening();
      else await this.#advance(queue, queued);
    }
    this.#queues.delete(key);
  }

  async #advance(queue: QueuedMessage[], queued: QueuedMessage): Promise<void> {
    await queued.hold.regain();
    const action = await this.#throttle
      .inTurn((permit) => this.#attempt(queued, permit))
      .catch((error: unknown) => afterBug(this.#context.log, error));
    if (queued.content === undefined) queued.hold.release();
    if (action.kind === "retry") return this.#wait(queued, action.delayMs, action.askedMs);
    if (action.kind === "nak") return this.#wait(queued, 0);

    // Until JetStream knows, a crash would bring this event back after the next one.
    queued.isAcking = true;
    const how = action.kind === "dead" ? "dead" : "delivered";
    while (!(await this.#context.acker.ack([{ ackSubject: queued.info.ackSubject, how }]))) {
      if (this.#isDismissed(queued)) return this.#leave(queue, queued, NAK);
      await sleep(LOOK_UP_MS);
    }
    this.#leave(queue, queued, ALREADY_ACKED);
  }

  async #attempt(queued: QueuedMessage, permit: Permit): Promise<AckAction> {
    if (this.#isDismissed(queued)) return NAK;
    const { info } = queued;
    const { consumers } = this.#context.store;
    const content = queued.content ?? (await consumers.reread(this.#consumer, info.sequence));
    if (content === undefined) return { kind: "delivered" };

    const action = await this.#job.run({ ...info, ...content }, queued.attempts + 1, permit);
    if (action.kind !== "nak") queued.attempts++;
    return action;
  }

  /** With `askedMs` the wait is the policy's, and follows an edit of it. */
  async #wait(queued: QueuedMessage, delayMs: number, askedMs?: number): Promise<void> {
    const startMs = performance.now();
    const leftMs = (): number => {
      const route = this.#guard.fence.lastSeen?.action;
      const waitMs =
        route && askedMs !== undefined ? waitAfter(route, queued.attempts, askedMs) : delayMs;
      return Math.max(0, Math.ceil(startMs + waitMs - performance.now()));
    };
    do await sleep(Math.min(leftMs(), LOOK_UP_MS));
    while (leftMs() > 0 && !this.#isDismissed(queued));
  }

  #leave(queue: QueuedMessage[], queued: QueuedMessage, action: AckAction): void {
    if (action.kind === "nak") this.#gapGuard.shut();
    queue.splice(queue.indexOf(queued), 1);
    this.#queuedMessages.delete(queued);
    this.#contentBytes -= queued.content?.body.length ?? 0;
    queued.leave(action);
  }

  /** A pause or a missing reference only holds the lines. These end them. */
  #isDismissed(queued: QueuedMessage): boolean {
    const { fence, leaseState, term } = this.#guard;
    if (fence.isClosed || leaseState !== "ours" || term !== queued.term) return true;
    const policy = fence.lastSeen;
    return policy !== undefined && !policy.action.ordered;
  }

  async #holdsAllUnacked(): Promise<boolean> {
    const state = await this.#context.store.consumers.at(this.#consumer);
    if (state === undefined) return false;
    const held = [...this.#queuedMessages].filter(
      ({ info, isAcking }) => info.sequence <= state.deliveredUpTo && !isAcking,
    );
    return held.length >= state.inProgress;
  }
}
