import { MIB } from "@millrace/model";
import { afterEach, expect, test, vi } from "vitest";
import type { Write } from "../nats/publish-batch.ts";
import { WriteQueue } from "./write-queue.ts";

function writeOf(bytes = 1): Write {
  return { subject: "a", message: { headers: [], body: new Uint8Array(bytes) }, id: undefined };
}

afterEach(() => void vi.useRealTimers());

test.for([
  { sizes: [1, 1, 1], groups: [3] },
  { sizes: Array.from({ length: 300 }, () => 1), groups: [256, 44] },
  { sizes: [MIB / 2, MIB / 2, 1], groups: [2, 1] },
  { sizes: [2 * MIB, 1, 2 * MIB], groups: [1, 1, 1] },
])("writes leave in their order, in groups of $groups", ({ sizes, groups }) => {
  const [queue, writes] = [new WriteQueue(), sizes.map((bytes) => writeOf(bytes))];
  for (const write of writes) queue.push(write);

  const taken = groups.map(() => queue.takeGroup());

  expect(taken.map((group) => group.length)).toEqual(groups);
  expect(taken.flat().every((write, index) => write === writes[index])).toBe(true);
});

test("a wait ends with the write that it was for, or else when its time is up", async () => {
  vi.useFakeTimers();
  const [queue, onEnd] = [new WriteQueue(), vi.fn<() => void>()];

  void queue.growTo(2, 15).then(onEnd);
  queue.push(writeOf());
  await vi.advanceTimersByTimeAsync(14);
  expect(onEnd).toHaveBeenCalledTimes(0);
  queue.push(writeOf());
  await vi.advanceTimersByTimeAsync(0);
  expect(onEnd).toHaveBeenCalledTimes(1);

  void queue.growTo(3, 15).then(onEnd);
  await vi.advanceTimersByTimeAsync(14);
  expect(onEnd).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(onEnd).toHaveBeenCalledTimes(2);
});
