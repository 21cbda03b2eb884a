/**
 * NATS writes one consumer's state at most ten times a second. So it does not matter how many
 * events a Trigger gets within this time: they cost the same two writes.
 */
const WINDOW_MS = 200;
/** While fewer Triggers than this get events in one window, no event waits. */
const BUSY_TRIGGERS = 100;
const LONGEST_WAIT_MS = 2 * WINDOW_MS;
/** When no event has come for this long, more waiting would not make the batch any larger. */
const QUIET_MS = 25;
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
 * together share those writes. So under such a load, events wait here for a moment, and then go on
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
  #windowStartMs = 0;
  /** The Triggers that have got an event since the window began. */
  #busy = new Set<string>();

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
    if (this.size > 0) return this.#wait(triggers);

    if (performance.now() >= this.#windowEndMs) this.#startWindow([]);
    if (this.#busy.size >= BUSY_TRIGGERS) return this.#wait(triggers);
    for (const trigger of triggers) this.#busy.add(trigger);
    return undefined;
  }

  /** The more Triggers a window has reached, the longer it lasts. */
  get #windowEndMs(): number {
    const windows = Math.max(this.#busy.size / BUSY_TRIGGERS, 1);
    return this.#windowStartMs + Math.min(windows * WINDOW_MS, LONGEST_WAIT_MS);
  }

  #startWindow(triggers: readonly string[]): void {
    this.#windowStartMs = performance.now();
    this.#busy = new Set(triggers);
  }

  #wait(triggers: readonly string[]): Promise<void> {
    return new Promise((release) => {
      this.#waiting.push({ triggers, release });
      this.#copies += triggers.length;
      this.#lastArrivalMs = performance.now();
      if (this.#copies >= LARGEST_BATCH_COPIES) return this.#releaseAll();
      if (this.size === 1) this.#releaseWhenDue();
      this.#onWaiting();
    });
  }

  #releaseWhenDue(): void {
    const dueMs = Math.min(this.#windowEndMs, this.#lastArrivalMs + QUIET_MS);
    const leftMs = dueMs - performance.now();
    if (leftMs <= 0) this.#releaseAll();
    else this.#timer = setTimeout(() => this.#releaseWhenDue(), Math.ceil(leftMs));
  }

  #releaseAll(): void {
    const batch = this.#waiting;
    clearTimeout(this.#timer);
    this.#waiting = [];
    this.#copies = 0;
    this.#startWindow(batch.flatMap(({ triggers }) => triggers));
    for (const { release } of batch.sort(byFirstTrigger)) release();
  }
}

function byFirstTrigger(
  { triggers: [a = ""] }: WaitingEvent,
  { triggers: [b = ""] }: WaitingEvent,
): number {
  return Number(a > b) - Number(a < b);
}
