import { expect, test } from "vitest";
import { OpenCalls } from "./open-calls.ts";

const TARGET = { kind: "http", url: "http://shop" } as const;

/** Each call is [start, end, whether it succeeded], in seconds. One with no end is still open. */
test.each([
  ["no call", [], 100, undefined],
  ["a call that is young", [[0]], 14, undefined],
  ["a call that is not answered", [[0]], 15, 0],
  ["the oldest of several", [[3], [5]], 20, 3],
  ["failures of others do not excuse it", [[0], [1, 14, false]], 15, 0],
  ["successes of others do", [[0], [13, 14, true]], 28, undefined],
  ["but only for a while", [[0], [13, 14, true]], 29, 0],
  ["a subscriber that is known to be slow", [[0, 60, true], [60]], 179, undefined],
  ["and is slower than ever", [[0, 60, true], [60]], 180, 60],
  ["a slow failure teaches nothing", [[0, 60, false], [60]], 75, 60],
  [
    "one outage is forgotten",
    [[0, 200, true], ...Array.from({ length: 20 }, () => [200, 201, true]), [201]],
    216,
    201,
  ],
])("%s", (_name, history, now, hangingSince) => {
  const calls = new OpenCalls();
  for (const [start, end, isSuccess] of history) {
    const call = calls.open(TARGET, start * 1_000);
    if (end !== undefined) calls.close(call, isSuccess, end * 1_000);
  }
  expect(calls.hanging(now * 1_000)?.startMs).toBe(hangingSince && hangingSince * 1_000);
});
