import { vi } from "vitest";

/** One delivery, one life of a timer, or one command of an operator. Each can crash by itself. */
export class Task {
  isOver = false;
  frozenUntilMs = 0;
  /** What happened before it, in ways that it could know of: its own calls, and its forerunners'. */
  readonly past: Set<object>;

  constructor(past: Iterable<object> = []) {
    this.past = new Set(past);
  }
}

export interface Operation {
  readonly task: Task;
  readonly isWrite: boolean;
  /** Takes effect, and returns the function that lets its task hear the answer. */
  perform(): (isAnswerLost: boolean) => void;
}

/** Holds each read and write until it is picked, so that a seed alone decides their order. */
export class Scheduler {
  #waiting: Operation[] = [];
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e37_79b1);
  }

  /** From 0 up to 1, by the generator Mulberry32. */
  random() {
    let bits = (this.#state = (this.#state + 0x6d2b_79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  pick<Item>(items: readonly Item[]) {
    return items[Math.floor(this.random() * items.length)];
  }

  read<Result>(task: Task, effect: () => Result) {
    return this.#enqueue(task, false, effect, undefined);
  }

  /** With `lost`, the write can take effect and give that in the place of its answer. */
  write<Result>(task: Task, effect: () => Result, lost?: Result) {
    return this.#enqueue(task, true, effect, lost);
  }

  /** Lets every task run up to its next operation, and takes one of those. */
  async next() {
    await new Promise((resolve) => setImmediate(resolve));
    this.#waiting = this.#waiting.filter(({ task }) => !task.isOver);
    const operation = this.pick(
      this.#waiting.filter(({ task }) => task.frozenUntilMs <= Date.now()),
    );
    this.#waiting = this.#waiting.filter((each) => each !== operation);
    vi.advanceTimersByTime(operation ? 2 : 200);
    return operation as Operation | undefined;
  }

  putBack(operation: Operation) {
    this.#waiting.push(operation);
  }

  #enqueue<Result>(task: Task, isWrite: boolean, effect: () => Result, lost: Result | undefined) {
    return new Promise<Result>((resolve) => {
      const perform = () => {
        const result = effect();
        return (isAnswerLost: boolean) => resolve(isAnswerLost ? (lost ?? result) : result);
      };
      this.#waiting.push({ task, isWrite, perform });
    });
  }
}
