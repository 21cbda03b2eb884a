import { KIB, MIB } from "@millrace/model";

/** The limit on the bytes of all messages that a process holds, plus its open granted pulls. */
const BUDGET_BYTES = 48 * MIB;
/** A consumer that holds nothing may exceed the budget by one message, up to this total. */
const CEILING_BYTES = 2 * BUDGET_BYTES;
/** Limits the open granted pulls, since NATS disconnects a client that is 64 MiB behind. */
const IN_TRANSIT_BYTES = 16 * MIB;
const LARGEST_GRANT_BYTES = 4 * MIB;
/**
 * A pull that waits for events may stay open for seconds, so it takes no grant from the budget.
 * Instead, each consumer gets an equal part of this many bytes as its allowance.
 */
const WAITING_PULLS_BYTES = 8 * MIB;
const [LEAST_ALLOWANCE_BYTES, MOST_ALLOWANCE_BYTES] = [4 * KIB, MIB];

/** The part of the budget that one message's body takes up. */
export interface BodyHold {
  /** Whether the body may stay in memory while its event waits behind others. */
  mayWait(): boolean;
  /** Call when the body is no longer referred to. It is safe to call again. */
  release(): void;
  /** Waits until the budget has room for a released body, so that it can be read again. */
  regain(): Promise<void>;
}

/**
 * Limits the bytes of events that one process has pulled into memory, over all its consumers.
 *
 * A consumer may hold only as much as it leaves free. So a consumer whose subscriber hangs takes at
 * most half of the budget, a second such consumer takes half of the rest, and so on.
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
   * A body may wait in memory behind other events only while this is true. Waiting bodies therefore
   * never fill more than half of the budget, and cannot keep out the events that they wait for.
   */
  get isHalfFree(): boolean {
    return this.#usedBytes <= BUDGET_BYTES / 2;
  }

  /** Adds a consumer to those that share the allowance, or with -1 removes one. */
  join(count: 1 | -1): void {
    this.#shares += count;
  }

  /** How much more a consumer that holds `heldBytes` may take, if it needs at least `leastBytes`. */
  roomFor(heldBytes: number, leastBytes: number): number {
    const fair = Math.floor((BUDGET_BYTES - this.#usedBytes - heldBytes) / 2);
    if (fair >= leastBytes) return fair;
    return heldBytes === 0 && this.#usedBytes < CEILING_BYTES ? leastBytes : 0;
  }

  /**
   * Reserves bytes for one pull, and returns how many. Returns zero if the budget has no room, or
   * if too many bytes are already on their way from the server.
   */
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

  /** Counts bytes against the budget. A negative number gives them back. */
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

  /** Counts a message that has just arrived against the budget, until it is released. */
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
