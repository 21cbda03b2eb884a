import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import type { Answer, Job } from "../engine/protocol.ts";
import type { Engine, TurnEnd } from "./engine-process.ts";
import { JobQueue } from "./job-queue.ts";

const START_MS = 50;
const DONE: Answer = { kind: "values", values: [] };

const elapse = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A `runaway` always meets the limit on memory, and a `large` job only in a used process. */
function job(costMs: number, memory: "small" | "large" | "runaway" = "small"): Job {
  return { sources: [String(costMs), memory], scope: { root: { json: "{}" } }, maxBytes: 100 };
}

/** Does one job in each turn, as the real engine does with jobs that take long. */
class FakeEngine implements Engine {
  isReady = false;
  readonly idleMs = 0;
  readonly ended: Promise<string>;
  #onEnd = (_how: string) => {};
  #isEnding = false;
  #answered = 0;
  #turnStartMs: number | undefined;

  constructor(onReady: () => void) {
    this.ended = new Promise((resolve) => (this.#onEnd = resolve));
    setTimeout(() => {
      this.isReady = true;
      onReady();
    }, START_MS);
  }

  get isIdle() {
    return this.isReady && !this.#isEnding && this.#turnStartMs === undefined;
  }

  get isFresh() {
    return this.#answered === 0;
  }

  get busyMs() {
    return performance.now() - (this.#turnStartMs ?? performance.now());
  }

  async run(jobs: readonly Job[], onAnswer: (answer: Answer) => void): Promise<TurnEnd> {
    const [costMs, memory] = jobs[0].sources;
    this.#turnStartMs = performance.now();
    await elapse(Number(costMs));
    this.#turnStartMs = undefined;
    if (memory === "runaway" || (memory === "large" && !this.isFresh)) {
      this.end();
      return { kind: "overrun", limit: "memory", jobsBefore: this.#answered, index: 0 };
    }
    this.#answered++;
    onAnswer(DONE);
    return { kind: "done", cpuMs: Number(costMs) };
  }

  end() {
    this.#isEnding = true;
    this.#onEnd("SIGKILL");
  }
}

function startQueue(startEngine = (onReady: () => void): Engine => new FakeEngine(onReady)) {
  const queue = new JobQueue({ timeoutMs: 1_000, warn: () => {}, startEngine });
  onTestFinished(() => queue.close());
  return queue;
}

function failToStart(): never {
  throw new Error("EAGAIN");
}

/** What the promise has resolved to, once this much time has passed on the fake clock. */
async function after<T>(ms: number, promise: Promise<T>) {
  await vi.advanceTimersByTimeAsync(ms);
  return Promise.race([promise, Promise.resolve("waiting")]);
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test.for([
  ["runaway", { kind: "failed", index: 0, cause: "it needs more than 256 MB of memory" }],
  ["large", DONE],
] as const)("beside a busy slow owner, a %s job is judged alone", async ([memory, answer]) => {
  const queue = startQueue();
  for (const owner of ["busy", "hungry"]) await after(1_000, queue.run(owner, job(300), {}));
  expect([queue.isSlow("busy"), queue.isSlow("hungry")]).toEqual([true, true]);
  for (let count = 0; count < 2_000; count++) void queue.run("busy", job(10), {});

  expect(await after(5_000, queue.run("hungry", job(10, memory), {}))).toEqual(answer);
});

test("an owner whose own jobs outlast its patience is slow", async () => {
  const queue = startQueue();

  const answers = Array.from({ length: 64 }, () => queue.run("a", job(80), { patienceMs: 500 }));

  expect(await after(500, answers[63])).toBeUndefined();
  expect(queue.isSlow("a")).toBe(true);
});

test("an owner that has only waited for others is not slow", async () => {
  const queue = startQueue();
  for (const owner of ["a", "b"]) void queue.run(owner, job(900), {});

  expect(await after(500, queue.run("c", job(1), { patienceMs: 500 }))).toBeUndefined();
  expect(queue.isSlow("c")).toBe(false);
});

test("while no engine can start, a job waits until it is unwanted", async () => {
  const queue = startQueue(failToStart);
  let isWanted = true;
  const kept = queue.run("a", job(1), {});
  const dropped = queue.run("a", job(1), { isWanted: () => isWanted });

  expect(await after(2_000, dropped)).toBe("waiting");
  isWanted = false;
  expect(await after(2_000, dropped)).toBeUndefined();
  expect(await after(0, kept)).toBe("waiting");
});

test("while no engine can start, a job that was given up takes no memory", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage: () => void = runInNewContext("gc");
  vi.useRealTimers();
  const queue = startQueue(failToStart);
  void queue.run("a", job(1), {});
  const given = new WeakRef(job(1));

  await queue.run("a", given.deref()!, { patienceMs: 1 });

  await expect
    .poll(() => {
      collectGarbage();
      return given.deref() === undefined;
    })
    .toBe(true);
});
