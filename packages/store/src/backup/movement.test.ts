import { expect, test } from "vitest";
import { type MeshMark, movementBetween, type ReaderMark, type StreamMark } from "./movement.ts";

const EDITION = {};
const READER = {
  deliveries: 20,
  deliveredUpTo: 10,
  unacknowledged: 3,
  backlog: 5,
  finishedUpTo: 6,
  isInMemory: false,
};

function mark(
  reader: Partial<ReaderMark> = {},
  stream: Partial<StreamMark> = {},
  mesh: Partial<MeshMark> = {},
): MeshMark {
  const readers = new Map([["reader", { ...READER, ...reader }]]);
  const streams = new Map([["stream", { messages: 12, removed: 4, readers, ...stream }]]);
  return { edition: EDITION, floorsVersion: 7, streams, ...mesh };
}

test.each([
  ["nothing", mark()],
  ["new events", mark({ backlog: 9 }, { messages: 16 })],
  ["a redelivery", mark({ deliveries: 21 })],
  ["two first deliveries", mark({ deliveries: 22, deliveredUpTo: 12, unacknowledged: 5 })],
  ["a pull that skips others' events", mark({ deliveredUpTo: 12 })],
])("%s is no movement", (_, after) => {
  expect(movementBetween(mark(), after)).toBeUndefined();
});

test.each([
  ["an ack", mark({ unacknowledged: 2 }), /finished/],
  ["an ack that a delivery hides", mark({ deliveries: 21, deliveredUpTo: 11 }), /finished/],
  ["a removal that a new event hides", mark({}, { removed: 5 }), /moved or removed/],
  ["a deleted consumer", mark({}, { readers: new Map() }), /resources/],
  ["a deleted stream", mark({}, {}, { streams: new Map() }), /resources/],
  ["an edit", mark({}, {}, { edition: {} }), /resources/],
  ["a cancellation", mark({}, {}, { floorsVersion: 8 }), /cancelled/],
])("%s is a movement", (_, after, cause) => {
  expect(movementBetween(mark(), after)).toMatch(cause);
});

test("marks that both lack a listed stream do not agree", () => {
  const partial = mark({}, {}, { missing: "other" });
  expect(movementBetween(partial, partial)).toBe("NATS did not find the stream other");
});
