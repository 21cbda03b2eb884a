/** The longest that an event waits. NATS then writes each busy Trigger's state twice in this time. */
const WINDOW_MS = 400;
/** Fewer busy Triggers cost little, since NATS writes each one's state at most ten times a second. */
const BUSY_TRIGGERS = 50;
/** While NATS stores a copy more quickly than this, it is keeping up, and no event waits. */
const SLOW_WRITE_MS = 25;
/** When no event has come for this long, more waiting would not make the batch any larger. */
const QUIET_MS = 100;
/**
 * A router's consumer delivers at most 1,000 unacknowledged events. This leaves some of them to the
 * other replicas, should this one die with a full batch.
 */
const LARGEST_BATCH_COPIES = 768;

interface WaitingEvent {
  readonly triggers: readonly string[];
  readonly release: () => void;
}

/**
 * Makes a router store its copies in bursts, when many Triggers are busy at once.
 *
 * Each Trigger is a JetStream consumer. NATS rewrites and syncs a consumer's state after a delivery
 * and again after its ack, which costs far more than storing the event. Events that reach a Trigger
 * together share those writes. So when NATS falls behind under such a load, events wait here for a moment, and then go on
 * sorted by Trigger.
 *
 * An event that waits is still unacknowledged in the Broker's stream, so a crash cannot lose it.
 */
export class RoutingBatcher {
  readonly #onWaiting: () => void;
  #waiting: WaitingEvent[] = [];
  #copies = 0;
  #lastArrivalMs = 0;
  #timer: NodeJS.Timeout | undefined;
  #isBehind = false;
  /** The Triggers that have got an event since the current window began. */
  readonly #busy = new Set<string>();
  #windowEndMs = 0;
  #manyBusyUntilMs = 0;

  /** `onWaiting` is called when an event begins to wait, so that the router can pull another. */
  constructor(onWaiting: () => void) {
    this.#onWaiting = onWaiting;
  }

  /** The number of events that are waiting. */
  get size(): number {
    return this.#waiting.length;
  }

  /** Takes an event for these Triggers. Returns a promise to wait for, unless it may go on now. */
  admit(triggers: readonly string[]): Promise<void> | undefined {
    if (triggers.length === 0) return undefined;
    const nowMs = performance.now();
    this.#countBusy(triggers, nowMs);
    const mustWait = this.size > 0 || (this.#isBehind && nowMs < this.#manyBusyUntilMs);
    return mustWait ? this.#wait(triggers, nowMs) : undefined;
  }

  /** Is told how long NATS took to store an event's copies. */
  noteWrite(durationMs: number): void {
    this.#isBehind = durationMs >= SLOW_WRITE_MS;
  }

  #countBusy(triggers: readonly string[], nowMs: number): void {
    if (nowMs >= this.#windowEndMs) {
      this.#busy.clear();
      this.#windowEndMs = nowMs + WINDOW_MS;
    }
    for (const trigger of triggers) this.#busy.add(trigger);
    // The next window starts its count from nothing, so this one's verdict stands in for it.
    if (this.#busy.size >= BUSY_TRIGGERS) this.#manyBusyUntilMs = this.#windowEndMs + WINDOW_MS;
  }

  #wait(triggers: readonly string[], nowMs: number): Promise<void> {
    return new Promise((release) => {
      this.#waiting.push({ triggers, release });
      this.#copies += triggers.length;
      this.#lastArrivalMs = nowMs;
      if (this.#copies >= LARGEST_BATCH_COPIES) return this.#releaseAll();
      if (this.size === 1) this.#releaseBy(nowMs + WINDOW_MS);
      this.#onWaiting();
    });
  }

  #releaseBy(deadlineMs: number): void {
    const leftMs = Math.min(deadlineMs, this.#lastArrivalMs + QUIET_MS) - performance.now();
    if (leftMs <= 0) this.#releaseAll();
    else this.#timer = setTimeout(() => this.#releaseBy(deadlineMs), Math.ceil(leftMs));
  }

  #releaseAll(): void {
    const batch = this.#waiting;
    clearTimeout(this.#timer);
    this.#waiting = [];
    this.#copies = 0;
    for (const { release } of batch.sort(byFirstTrigger)) release();
  }
}

function byFirstTrigger(
  { triggers: [a = ""] }: WaitingEvent,
  { triggers: [b = ""] }: WaitingEvent,
): number {
  return Number(a > b) - Number(a < b);
}
