import { coalesce } from "@millrace/runtime";
import type { Published } from "@millrace/store";
import { decideOverflow, type Estimate } from "./decide-overflow.ts";

interface Reading {
  readonly backlog: number;
  /** Readings are numbered from 1, as they begin. */
  readonly number: number;
  readonly startedAtMs: number;
  /** How many of this replica's writes had ended when it began, and so are counted in it. */
  readonly writesEnded: number;
}

/** Follows one Trigger's backlog: its last reading, plus what this replica has stored since. */
export class BacklogEstimator {
  readonly #readBacklog: () => Promise<number>;
  readonly #writing = new Set<Promise<Published>>();
  #writesEnded = 0;
  #readingsBegun = 0;
  #reading: Reading | undefined;

  readonly #read = coalesce(async () => {
    const number = ++this.#readingsBegun;
    const start = { number, startedAtMs: performance.now(), writesEnded: this.#writesEnded };
    this.#reading = { ...start, backlog: await this.#readBacklog() };
  });

  constructor(readBacklog: () => Promise<number>) {
    this.#readBacklog = readBacklog;
  }

  /** Runs `write` unless the backlog is at `maxBacklog`. It never waits for the subscriber. */
  async within(
    maxBacklog: number,
    write: () => Promise<Published>,
  ): Promise<Published | "overflow"> {
    const readingsBefore = this.#readingsBegun;
    for (;;) {
      const estimate = this.#estimate(readingsBefore);
      const decision = decideOverflow(maxBacklog, estimate);
      if (decision === "overflow") return decision;
      if (decision === "store") return this.#count(write());
      // Writes under way have taken the room, so another reading says no more until they end.
      if (estimate?.isCurrent) await Promise.allSettled(this.#writing);
      await this.#read();
    }
  }

  #estimate(readingsBefore: number): Estimate | undefined {
    if (this.#reading === undefined) return undefined;
    const { backlog, number, startedAtMs, writesEnded } = this.#reading;
    return {
      backlog,
      added: this.#writesEnded - writesEnded + this.#writing.size,
      ageMs: performance.now() - startedAtMs,
      isCurrent: number > readingsBefore,
    };
  }

  async #count(write: Promise<Published>): Promise<Published> {
    this.#writing.add(write);
    try {
      return await write;
    } finally {
      this.#writing.delete(write);
      this.#writesEnded++;
    }
  }
}
