import { expect, test } from "vitest";
import { FailureGroup } from "./failure-group.ts";

const subscription = { kind: "Trigger", namespace: "default", name: "t" };
const message = { headers: [], body: new Uint8Array() };

test.each([
  ["dead", [1, 2, 3], { newest: 3, ids: [1, 2], next: 2 }],
  // A sink takes letters in any order.
  ["taken", [8, 9, 7], { newest: 2, ids: [8, 7], next: 1 }],
])(
  "in the stream %s, the newest letter that is left is the sample of a group",
  (letterStream, ids, want) => {
    const letters = ids.map((id, at) => ({
      id,
      sequence: at + 1,
      letterStream,
      subscription,
      message,
    }));
    const failureGroup = new FailureGroup(
      { ...subscription, reason: "status", code: 500 },
      letters[0],
    );
    for (const letter of letters) failureGroup.add(letter);
    for (const letter of letters) failureGroup.offer(letter);
    expect([failureGroup.sample.id, failureGroup.wanted]).toEqual([
      `${Math.max(...ids)}`,
      undefined,
    ]);

    failureGroup.keep((sequence) => sequence !== want.newest);
    expect([failureGroup.ids, failureGroup.wanted]).toEqual([want.ids, want.next]);
    for (const letter of letters) failureGroup.offer(letter);
    expect(failureGroup.sample.id).toBe(`${Math.max(...want.ids)}`);
  },
);
