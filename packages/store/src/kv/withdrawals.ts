import { ConflictError } from "../nats/errors.ts";
import type { Bucket } from "./bucket.ts";

export const WITHDRAWN = "withdrawn.";
/** The most sequences under one key, whose value must fit in a message. */
export const WITHDRAWALS_MAX = 100_000;
const MOST_CONFLICTS = 20;

/** Takes a stored event away from its readers. */
export interface Withdrawal {
  /** A server that has lost writes gives their sequences to later events, which are not meant. */
  readonly storedByMs: number;
  /** Set while a command is still deciding. No call starts until then, and afterwards it is void. */
  readonly heldUntilMs?: number;
}

/** A stream, for its erased events. With `reader`, the events that are cancelled for that one. */
export interface WithdrawalScope {
  readonly stream: string;
  readonly reader?: string;
}

/** By sequence. */
export type WithdrawalMap = ReadonlyMap<number, Withdrawal>;

export type WithdrawalTest = (event: {
  readonly sequence: number;
  readonly storedAtMs: number;
}) => "withdrawn" | "held" | undefined;

interface Stored {
  /** Each step is the distance from the group's previous sequence. */
  readonly groups: readonly { readonly withdrawal: Withdrawal; readonly steps: number[] }[];
}

interface Announcer {
  announceChange(): Promise<void>;
}

const NONE: WithdrawalMap = new Map();

/**
 * Lists the events that an operator has cancelled or erased. JetStream cannot acknowledge an event
 * that it has not yet delivered, and cannot take back one that a dispatcher already holds. So
 * dispatchers skip what is listed here. The lists are kept beside the bindings, so the read that
 * fences a call also brings them up to date.
 */
export class Withdrawals {
  readonly #bucket: Bucket;
  readonly #bindings: Announcer;
  readonly #parsed = new WeakMap<object, WithdrawalMap>();

  constructor(bucket: Bucket, bindings: Announcer) {
    this.#bucket = bucket;
    this.#bindings = bindings;
  }

  of(scope: WithdrawalScope): WithdrawalMap {
    return this.#at(keyOf(scope));
  }

  /** The uids of a stream's readers that have cancelled events. */
  readersWithLists(stream: string): string[] {
    const start = `${keyOf({ stream })}.`;
    const entries = [...this.#bucket.entries()].filter(
      ({ key, value }) => value && key.startsWith(start),
    );
    return entries.map(({ key }) => key.slice(start.length));
  }

  /** Makes the test that one reader applies to each of its events. */
  testFor(stream: string, reader: string): WithdrawalTest {
    const keys = [keyOf({ stream }), keyOf({ stream, reader })];
    return ({ sequence, storedAtMs }) => {
      for (const key of keys) {
        const withdrawal = this.#at(key).get(sequence);
        if (withdrawal === undefined || storedAtMs > withdrawal.storedByMs) continue;
        if (withdrawal.heldUntilMs === undefined) return "withdrawn";
        if (withdrawal.heldUntilMs > Date.now()) return "held";
      }
      return undefined;
    };
  }

  /** Makes a test for whether a stream's gap may come from an erasure. */
  async erasedTestFor(stream: string): Promise<(sequence: number) => boolean> {
    await this.#bucket.sync();
    const erased = this.of({ stream });
    // A full list has dropped its lowest sequences.
    const isFull = erased.size >= WITHDRAWALS_MAX;
    const unknownBelow = isFull ? [...erased.keys()].reduce((a, b) => Math.min(a, b)) : 0;
    return (sequence) => sequence < unknownBelow || erased.has(sequence);
  }

  /** The number of a reader's cancelled events that come after a sequence. */
  countAfter(scope: WithdrawalScope, sequence: number): number {
    let count = 0;
    for (const [each, { heldUntilMs }] of this.of(scope)) {
      if (each > sequence && heldUntilMs === undefined) count++;
    }
    return count;
  }

  /** Edits one list by compare-and-set. `edit` is called again after a conflict. */
  async update(
    scope: WithdrawalScope,
    edit: (list: Map<number, Withdrawal>) => void,
  ): Promise<void> {
    const key = keyOf(scope);
    for (let conflicts = 0; ; conflicts++) {
      await this.#bucket.sync();
      const previous = this.#bucket.entry(key)?.value;
      const list = new Map(this.#at(key));
      edit(list);
      try {
        await this.#bucket.write(key, list.size > 0 ? encode(list) : undefined, previous);
        // Each call begins with a read of the bucket's last entry, which must not stay a long list.
        return await this.#bindings.announceChange().catch(() => undefined);
      } catch (error) {
        if (!(error instanceof ConflictError) || conflicts === MOST_CONFLICTS) throw error;
      }
    }
  }

  /** Removes the lists of the streams and readers that `isGone` picks. */
  async removeWhere(isGone: (scope: WithdrawalScope) => boolean): Promise<void> {
    for (const { key, value } of this.#bucket.entries()) {
      if (!value || !key.startsWith(WITHDRAWN)) continue;
      const [, stream = "", reader] = key.split(".");
      if (isGone({ stream, reader })) await this.#bucket.write(key, undefined, value);
    }
  }

  #at(key: string): WithdrawalMap {
    const value = this.#bucket.entry(key)?.value;
    if (value === undefined) return NONE;
    const list = this.#parsed.get(value) ?? decode(value as Stored);
    this.#parsed.set(value, list);
    return list;
  }
}

function keyOf({ stream, reader }: WithdrawalScope): string {
  return reader === undefined ? WITHDRAWN + stream : `${WITHDRAWN}${stream}.${reader}`;
}

function encode(list: WithdrawalMap): Stored {
  const groups = new Map<Withdrawal, { last: number; steps: number[] }>();
  for (const [sequence, withdrawal] of [...list].sort(([a], [b]) => a - b)) {
    const group = groups.get(withdrawal) ?? { last: 0, steps: [] };
    group.steps.push(sequence - group.last);
    group.last = sequence;
    groups.set(withdrawal, group);
  }
  return { groups: [...groups].map(([withdrawal, { steps }]) => ({ withdrawal, steps })) };
}

function decode({ groups }: Stored): WithdrawalMap {
  const list = new Map<number, Withdrawal>();
  for (const { withdrawal, steps } of groups) {
    let sequence = 0;
    for (const step of steps) {
      sequence += step;
      list.set(sequence, withdrawal);
    }
  }
  return list;
}
