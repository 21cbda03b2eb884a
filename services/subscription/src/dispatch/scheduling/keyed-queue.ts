import { setTimeout as sleep } from "node:timers/promises";
import type { CloudEvent } from "@millrace/events";
import { MIB } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import {
  type AckAction,
  type ConsumerState,
  type InFlightMessage,
  NAK,
  nakAfterBug,
} from "@millrace/store";
import { underPolicy } from "../failure/retry-schedule.ts";
import type { DeliveryGuard } from "../guard/delivery-guard.ts";
import { GapGuard } from "./gap-guard.ts";
import type { RunAttempt } from "./scheduler.ts";
import type { Throttle } from "./throttle.ts";

interface QueuedMessage {
  readonly message: InFlightMessage;
  /** The size of its body, if that stays in memory while it waits. Otherwise it is read again. */
  readonly keptBytes: number | undefined;
  /** The lease's term when it arrived. In any later term, another replica may have delivered it. */
  readonly leaseTerm: number;
  readonly run: RunAttempt;
  readonly resolve: (action: AckAction) => void;
  isAcking: boolean;
}

type Guard = Pick<DeliveryGuard, "fence" | "leaseState" | "leaseTerm">;
type ReadConsumer = () => Promise<Pick<ConsumerState, "deliveredUpTo" | "inProgress"> | undefined>;

/** Well below one consumer's part of the pull budget, or no further event could be pulled. */
const KEPT_BYTES_MAX = 2 * MIB;
/** A long wait is taken in parts, so that an edit or a stop is noticed. */
const RECHECK_MS = 250;

/** The queue key of an event. Events with no `partitionkey`, and malformed ones, share a queue. */
export function partitionOf(event: CloudEvent | undefined): string {
  return `key ${event?.attributes.get("partitionkey") ?? ""}`;
}

/**
 * Implements `ordered`. Each key has a queue, sorted by stream sequence, and only the first message
 * of a queue is attempted. A retry waits here, since after a nak later events would overtake it.
 */
export class KeyedQueue {
  readonly #guard: Guard;
  readonly #throttle: Pick<Throttle, "inTurn">;
  readonly #readConsumer: ReadConsumer;
  readonly #log: Log;
  readonly #gapGuard = new GapGuard(() => this.#holdsAllUnacked());
  readonly #queues = new Map<string, QueuedMessage[]>();
  #keptBytes = 0;

  constructor(
    guard: Guard,
    throttle: Pick<Throttle, "inTurn">,
    readConsumer: ReadConsumer,
    log: Log,
  ) {
    this.#guard = guard;
    this.#throttle = throttle;
    this.#readConsumer = readConsumer;
    this.#log = log;
  }

  /** Resolves to the message's ack or term, or to a nak if this replica has to give it back. */
  add(
    key: string,
    message: InFlightMessage,
    leaseTerm: number,
    run: RunAttempt,
  ): Promise<AckAction> {
    this.#gapGuard.received(message.position);
    const keptBytes = this.#keepOrDropBody(message);
    return new Promise((resolve) => {
      const queued = { message, keptBytes, leaseTerm, run, resolve, isAcking: false };
      const queue = this.#queues.get(key);
      if (queue === undefined) return void this.#process(key, [queued]);
      const before = queue.findLastIndex((other) => other.message.sequence < message.sequence);
      queue.splice(before + 1, 0, queued);
    });
  }

  onRedelivery(position: number): void {
    this.#gapGuard.received(position);
  }

  #keepOrDropBody(message: InFlightMessage): number | undefined {
    const bytes = message.content?.body.length ?? 0;
    if (message.hold.mayWait() && this.#keptBytes + bytes <= KEPT_BYTES_MAX) {
      this.#keptBytes += bytes;
      return bytes;
    }
    message.content = undefined;
    message.hold.release();
    return undefined;
  }

  async #process(key: string, queue: QueuedMessage[]): Promise<void> {
    this.#queues.set(key, queue);
    // The first is looked up afresh each time, since a redelivered earlier event goes in front.
    for (let first = queue[0]; first; first = queue[0]) {
      if (this.#mustGiveBack(first)) {
        this.#remove(queue, first, false);
        first.resolve(NAK);
      } else if (this.#gapGuard.isOpen) await this.#attempt(queue, first);
      else await this.#gapGuard.tryOpening();
    }
    this.#queues.delete(key);
  }

  async #attempt(queue: QueuedMessage[], queued: QueuedMessage): Promise<void> {
    const { hold } = queued.message;
    await hold.regain();
    const action = await this.#throttle
      .inTurn(async (...turn) => (this.#mustGiveBack(queued) ? NAK : queued.run(...turn)))
      .catch((error: unknown) => nakAfterBug(this.#log, error));
    if (queued.keptBytes === undefined) hold.release();
    if (action.kind === "nak") return this.#waitOut(queued, action);

    // The next event must wait for this ack. Were it lost, this event would come again, too late.
    queued.isAcking = true;
    const isConfirmed = await new Promise<boolean>((onEnd) => {
      const keepTrying = (): boolean => !this.#mustGiveBack(queued);
      queued.resolve({ kind: action.kind, confirmation: { keepTrying, onEnd } });
    });
    this.#remove(queue, queued, isConfirmed);
  }

  /** Waits in memory for as long as the nak would have had the message wait in JetStream. */
  async #waitOut(
    queued: QueuedMessage,
    { delayMs, retry }: AckAction & { kind: "nak" },
  ): Promise<void> {
    const startMs = performance.now();
    const leftMs = (): number => {
      // `retry` and `cancel` replace the message's record, to end its wait.
      if (retry && queued.message.retry !== retry) return 0;
      const route = this.#guard.fence.lastSeen?.action;
      const waitMs = route && retry ? underPolicy(retry, route).waitMs : delayMs;
      return Math.max(0, Math.ceil(startMs + waitMs - performance.now()));
    };
    do await sleep(Math.min(leftMs(), RECHECK_MS));
    while (leftMs() > 0 && !this.#mustGiveBack(queued));
  }

  /** A message that leaves unfinished will be redelivered, and until then it is a gap. */
  #remove(queue: QueuedMessage[], queued: QueuedMessage, isFinished: boolean): void {
    if (!isFinished) this.#gapGuard.shut();
    queue.splice(queue.indexOf(queued), 1);
    this.#keptBytes -= queued.keptBytes ?? 0;
  }

  /** True after a stop, a lost lease, or an edit that ends `ordered`. A pause only holds the queues. */
  #mustGiveBack(queued: QueuedMessage): boolean {
    const { fence, leaseState, leaseTerm } = this.#guard;
    if (fence.isClosed || leaseState !== "ours" || leaseTerm !== queued.leaseTerm) return true;
    const policy = fence.lastSeen;
    return policy !== undefined && !policy.action.ordered;
  }

  async #holdsAllUnacked(): Promise<boolean> {
    const consumer = await this.#readConsumer();
    if (consumer === undefined) return false;
    const held = [...this.#queues.values()]
      .flat()
      .filter(({ message, isAcking }) => message.sequence <= consumer.deliveredUpTo && !isAcking);
    return held.length >= consumer.inProgress;
  }
}
