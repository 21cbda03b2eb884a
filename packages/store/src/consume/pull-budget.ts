import { KIB, MIB } from "@millrace/model";

/** What the messages that a process holds, and the large pulls that it has open, may add up to. */
const BUDGET_BYTES = 48 * MIB;
/** A consumer that holds nothing may still take one message, up to this total. */
const CEILING_BYTES = 2 * BUDGET_BYTES;
/** NATS cuts off a client for which it has 64 MiB waiting to be sent. */
const IN_TRANSIT_BYTES = 16 * MIB;
const LARGEST_GRANT_BYTES = 4 * MIB;
/** Shared out among the pulls that wait for events to come, which cannot wait for a grant too. */
const WAITING_PULLS_BYTES = 8 * MIB;
const [LEAST_ALLOWANCE_BYTES, MOST_ALLOWANCE_BYTES] = [4 * KIB, MIB];

/** One message's part of the budget. */
export interface BodyHold {
  /** Whether the body may stay in memory while its event waits behind others. */
  mayWait(): boolean;
  /** Call when the body is no longer referred to. It is safe to call again. */
  release(): void;
  /** Waits until there is room to read the body again. */
  regain(): Promise<void>;
}

/**
 * Bounds the bytes that one process has pulled, over all consumers. Each consumer may hold as much
 * as it leaves free, so one whose subscriber hangs takes at most half, and the next half the rest.
 */
export class PullBudget {
  #usedBytes = 0;
  #inTransitBytes = 0;
  #shares = 0;
  readonly #waiting = new Set<() => void>();
  #isWaking = false;

  /** The `max_bytes` of a pull that needs no grant. */
  get allowanceBytes(): number {
    const even = Math.floor(WAITING_PULLS_BYTES / this.#shares);
    return Math.min(Math.max(even, LEAST_ALLOWANCE_BYTES), MOST_ALLOWANCE_BYTES);
  }

  /**
   * Only then may a body wait behind other events. Such bodies therefore never fill more than half,
   * and cannot keep out the very events that they wait for.
   */
  get isHalfFree(): boolean {
    return this.#usedBytes <= BUDGET_BYTES / 2;
  }

  /** Counts the consumers, which is what the allowance is divided by. */
  join(count: 1 | -1): void {
    this.#shares += count;
  }

  /** How much more a consumer that holds `heldBytes` may take, if it needs at least `leastBytes`. */
  roomFor(heldBytes: number, leastBytes: number): number {
    const fair = Math.floor((BUDGET_BYTES - this.#usedBytes - heldBytes) / 2);
    if (fair >= leastBytes) return fair;
    return heldBytes === 0 && this.#usedBytes < CEILING_BYTES ? leastBytes : 0;
  }

  /** Sets aside room for a pull. Zero if there is none, or if too much is already on its way. */
  grant(heldBytes: number, leastBytes: number, wantedBytes: number): number {
    const wanted = Math.max(Math.min(wantedBytes, LARGEST_GRANT_BYTES), leastBytes);
    const bytes = Math.min(wanted, this.roomFor(heldBytes, leastBytes));
    if (this.#inTransitBytes > 0 && this.#inTransitBytes + bytes > IN_TRANSIT_BYTES) return 0;
    this.#inTransitBytes += bytes;
    this.#usedBytes += bytes;
    return bytes;
  }

  endGrant(bytes: number): void {
    this.#inTransitBytes -= bytes;
    this.use(-bytes);
  }

  use(bytes: number): void {
    this.#usedBytes += bytes;
    if (bytes < 0 && this.#waiting.size > 0 && !this.#isWaking) {
      this.#isWaking = true;
      queueMicrotask(() => this.#wakeAll());
    }
  }

  /** Calls `wake` once, when some room has been given back. The longest waiter goes first. */
  whenFreed(wake: () => void): void {
    this.#waiting.add(wake);
  }

  #wakeAll(): void {
    this.#isWaking = false;
    const waiting = [...this.#waiting];
    this.#waiting.clear();
    for (const wake of waiting) wake();
  }
}

/** One consumer's part of a {@link PullBudget}. */
export class PullShare {
  readonly budget: PullBudget;
  #heldBytes = 0;

  constructor(budget: PullBudget) {
    this.budget = budget;
  }

  get heldBytes(): number {
    return this.#heldBytes;
  }

  hold(bytes: number): BodyHold {
    const { budget } = this;
    let isHeld = false;
    const set = (held: boolean): void => {
      if (held === isHeld) return;
      isHeld = held;
      this.#heldBytes += held ? bytes : -bytes;
      budget.use(held ? bytes : -bytes);
    };
    set(true);
    return {
      mayWait: () => budget.isHalfFree,
      release: () => set(false),
      regain: async () => {
        while (!isHeld && !budget.isHalfFree && budget.roomFor(this.#heldBytes, bytes) === 0) {
          await new Promise<void>((resolve) => budget.whenFreed(resolve));
        }
        set(true);
      },
    };
  }
}
