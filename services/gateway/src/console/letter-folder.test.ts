import { expect, test } from "vitest";
import { Folder } from "./letter-folder.ts";

const subscription = { kind: "Trigger", namespace: "default", name: "t" };
const message = { headers: [], body: new Uint8Array() };

test.each([
  ["dead", [1, 2, 3], { newest: 3, ids: [1, 2], next: 2 }],
  // A sink takes letters in any order.
  ["taken", [8, 9, 7], { newest: 2, ids: [8, 7], next: 1 }],
])("on the shelf %s, the newest letter that is left stands for a folder", (shelf, ids, want) => {
  const letters = ids.map((id, at) => ({ id, sequence: at + 1, shelf, subscription, message }));
  const folder = new Folder({ ...subscription, reason: "status", code: 500 }, letters[0]);
  for (const letter of letters) folder.add(letter);
  for (const letter of letters) folder.offer(letter);
  expect([folder.sample.id, folder.wanted]).toEqual([`${Math.max(...ids)}`, undefined]);

  folder.keep((sequence) => sequence !== want.newest);
  expect([folder.ids, folder.wanted]).toEqual([want.ids, want.next]);
  for (const letter of letters) folder.offer(letter);
  expect(folder.sample.id).toBe(`${Math.max(...want.ids)}`);
});
