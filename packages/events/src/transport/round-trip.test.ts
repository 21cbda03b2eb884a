import { validateHeaderName, validateHeaderValue } from "node:http";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  arbitraryMessage,
  attributesOf,
  eventOf,
  headersOf,
  jsonEvent,
  overNats,
  SEEDED,
  unencodedRequest,
} from "../events.fixtures.ts";
import {
  type CloudEvent,
  fromHttp,
  fromHttpBatch,
  fromJson,
  fromNats,
  NO_LIMITS,
  toHttp,
  toJson,
  toNats,
} from "../index.ts";

const read = (source: string) => eventOf(fromJson(Buffer.from(source), NO_LIMITS));
const hex = (event: CloudEvent) => Buffer.from(event.data ?? []).toString("hex");

test("a JSON event comes out of NATS as the same JSON", () => {
  fc.assert(
    fc.property(jsonEvent, (sent) => {
      const source = JSON.stringify(sent);
      expect(toJson(overNats(overNats(read(source))))).toBe(source);
    }),
    SEEDED,
  );
});

test("binary mode keeps the data's bytes and every attribute's text", () => {
  fc.assert(
    fc.property(jsonEvent, (sent) => {
      const event = read(JSON.stringify(sent));
      const received = eventOf(fromHttp(toHttp(overNats(event), "binary"), NO_LIMITS));
      const asText = ({ attributes }: CloudEvent) =>
        Object.fromEntries([...attributes].map(([name, value]) => [name, String(value)]));
      const implied = "data" in sent ? { datacontenttype: "application/json" } : {};
      expect(asText(received)).toEqual({ ...implied, ...asText(event) });
      expect(hex(received)).toBe(hex(event));
    }),
    SEEDED,
  );
});

test("a binary request leaves NATS spelled as it came", () => {
  fc.assert(
    fc.property(unencodedRequest, (sent) => {
      const delivered = toHttp(overNats(eventOf(fromHttp(sent, NO_LIMITS))), "binary");
      expect(headersOf(delivered)).toEqual(headersOf(sent));
      expect([...delivered.body]).toEqual([...sent.body]);
    }),
    SEEDED,
  );
});

test("a binary request survives the JSON format, but for the space around a JSON value", () => {
  fc.assert(
    fc.property(unencodedRequest, (sent) => {
      const event = eventOf(fromHttp(sent, NO_LIMITS));
      const received = eventOf(fromHttp(toHttp(event, "json"), NO_LIMITS));
      const trimmed = Buffer.from(Buffer.from(sent.body).toString().trim()).toString("hex");
      const isJsonType = headersOf(sent)["content-type"]!.includes("json");
      expect(attributesOf(received)).toEqual(attributesOf(event));
      expect(isJsonType ? [hex(event), trimmed] : [hex(event)]).toContain(hex(received));
    }),
    SEEDED,
  );
});

test("a batch is read as its events are one by one", () => {
  fc.assert(
    fc.property(fc.array(jsonEvent, { maxLength: 3 }), (sent) => {
      const events = sent.map((event) => read(JSON.stringify(event)));
      const reading = fromHttpBatch(Buffer.from(JSON.stringify(sent)), NO_LIMITS);
      expect(reading).toEqual({ kind: "events", events });
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test("arbitrary input is refused in printable words, or is an event that every transport can carry", () => {
  const limits = { dataBytes: 100, attributeBytes: 250, batchEvents: 1 };
  const refusals: string[] = [];
  const events: CloudEvent[] = [];
  for (const message of fc.sample(arbitraryMessage, { ...SEEDED, numRuns: 2000 })) {
    for (const reading of [
      fromHttp(message, limits),
      fromNats(message, limits),
      fromJson(message.body, limits),
      fromHttpBatch(message.body, limits),
    ]) {
      if (reading.kind === "event") events.push(reading.event);
      else if (reading.kind === "events") events.push(...reading.events);
      else refusals.push(reading.message);
    }
  }

  expect(refusals.filter((message) => /\p{C}/u.test(message) || message.length > 800)).toEqual([]);
  expect(events.length).toBeGreaterThan(300);
  for (const event of events) {
    expect(toJson(overNats(event, limits))).toBe(toJson(event));
    expect(toNats(overNats(event)).headers).toEqual(toNats(event).headers);
    expect(attributesOf(read(toJson(event)))).toEqual(attributesOf(event));
    for (const [name, value] of toHttp(event, "binary").headers) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    }
  }
});
