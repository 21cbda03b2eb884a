import { expect, test } from "vitest";
import { binary, eventOf, structured } from "../events.fixtures.ts";
import {
  type EventLimits,
  fromHttp,
  fromHttpBatch,
  fromJson,
  fromNats,
  NO_LIMITS,
  toNats,
} from "../index.ts";

const naming = (flag: string) => ({ kind: "tooLarge", message: expect.stringContaining(flag) });

const readers = Object.entries({
  "HTTP binary": (limits: EventLimits) => fromHttp(binary({ "ce-x": "é" }, "1234"), limits),
  "NATS binary": (limits: EventLimits) => fromNats(binary({ "ce-x": "€" }, "1234"), limits),
  "JSON value": (limits: EventLimits) => fromJson(structured('"x":1,"data":1234'), limits),
  base64: (limits: EventLimits) => fromJson(structured('"data_base64":"MTIzNA=="'), limits),
});

test.each(readers)("%s: data is measured in its own bytes", (_name, read) => {
  expect(read({ ...NO_LIMITS, dataBytes: 4 }).kind).toBe("event");
  expect(read({ ...NO_LIMITS, dataBytes: 3 })).toEqual(naming("--max-event-bytes"));
});

test.each(readers)("%s: attributes are measured as they are stored", (_name, read) => {
  const stored = toNats(eventOf(read(NO_LIMITS)));
  const lines = stored.headers.map(([name, value]) => `${name}: ${value}\r\n`);
  const exact = { ...NO_LIMITS, attributeBytes: Buffer.byteLength(lines.join("")) };
  expect(read(exact).kind).toBe("event");
  expect(fromNats(stored, exact).kind).toBe("event");
  expect(read({ ...exact, attributeBytes: exact.attributeBytes - 1 })).toEqual(
    naming("--max-attribute-bytes"),
  );
});

test("a batch is limited in length and in each event", () => {
  const body = Buffer.from(`[${structured().toString()},${structured('"data":12').toString()}]`);
  expect(fromHttpBatch(body, { ...NO_LIMITS, batchEvents: 2 }).kind).toBe("events");
  expect(fromHttpBatch(body, { ...NO_LIMITS, batchEvents: 1 })).toEqual(
    naming("--max-batch-events"),
  );
  expect(fromHttpBatch(body, { ...NO_LIMITS, dataBytes: 1 })).toEqual(naming("event 2 of"));
});
