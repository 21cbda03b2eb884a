import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { RoutingBatcher } from "./routing-batcher.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Offers events at a steady rate, to the Triggers in rotation. Returns them as they went on. */
async function route({ triggers, perSecond, events, writeMs = 50 }) {
  const batcher = new RoutingBatcher(() => {});
  batcher.noteWrite(writeMs);
  const released = [];
  let mostWaiting = 0;
  const startMs = performance.now();
  for (let index = 0; index < events; index++) {
    const dueMs = startMs + Math.floor((index * 1000) / perSecond);
    if (dueMs > performance.now()) await vi.advanceTimersByTimeAsync(dueMs - performance.now());
    const trigger = `t${index % triggers}`;
    const note = () => {
      const atMs = performance.now();
      released.push({ index, trigger, atMs, waitedMs: atMs - dueMs });
    };
    const wait = batcher.admit([trigger]);
    if (wait) void wait.then(note);
    else note();
    mostWaiting = Math.max(mostWaiting, batcher.size);
  }
  await vi.runAllTimersAsync();
  const longestWaitMs = Math.max(...released.map(({ waitedMs }) => waitedMs));
  return { released, longestWaitMs, mostWaiting };
}

test.each([
  { triggers: 49, perSecond: 5_000, writeMs: 50 },
  { triggers: 2_000, perSecond: 100, writeMs: 50 },
  { triggers: 2_000, perSecond: 5_000, writeMs: 5 },
])(
  "no event waits at $perSecond a second over $triggers Triggers, if a write takes $writeMs ms",
  async (load) => {
    const { released, longestWaitMs } = await route({ ...load, events: 1_500 });

    expect(released).toHaveLength(1_500);
    expect(longestWaitMs).toBe(0);
  },
);

test("200 busy Triggers each get their events in bursts, in order, and within 400 ms", async () => {
  const { released, longestWaitMs } = await route({
    triggers: 200,
    perSecond: 1_500,
    events: 3_000,
  });

  const own = released.filter(({ trigger }) => trigger === "t7");
  expect(own.map(({ index }) => index)).toEqual(own.map((_event, count) => 7 + 200 * count));
  expect(new Set(own.map(({ atMs }) => atMs)).size).toBeLessThan(own.length / 2);
  expect(released).toHaveLength(3_000);
  expect(longestWaitMs).toBeLessThanOrEqual(400);
});

test("a batch goes on when it is full, or when no more events come", async () => {
  const { longestWaitMs, mostWaiting } = await route({
    triggers: 200,
    perSecond: 1e9,
    events: 1_000,
  });

  expect(mostWaiting).toBe(767);
  expect(longestWaitMs).toBe(100);
});
