import { expect, test } from "vitest";
import { carriedHeaders } from "../index.ts";

test.each([
  "Traceparent",
  "tracestate",
  "baggage",
  "B3",
  "X-Request-ID",
  "Retry-After",
  "Knative-Any",
  "X-B3-TraceId",
])("carries the first %s", (name) => {
  expect(
    carriedHeaders([
      [name, "a b"],
      [name.toUpperCase(), "c"],
    ]),
  ).toEqual([[name.toLowerCase(), "a b"]]);
});

test.each([
  ["authorization", "a"],
  ["Nats-Msg-Id", "a"],
  ["ce-id", "a"],
  ["knative-(a)", "a"],
  ["baggage", "é"],
  ["baggage", "a\r\nb"],
])("drops %s: %j", (name, value) => {
  expect(carriedHeaders([[name, value]])).toEqual([]);
});

test("gives trace context first claim on 8 KiB, and the rest to whatever fits", () => {
  const carried = carriedHeaders([
    ["baggage", "a".repeat(5000)],
    ["tracestate", "a".repeat(5000)],
    ["x-request-id", "a"],
    ["traceparent", "a"],
  ]);
  expect(carried.map(([name]) => name)).toEqual(["traceparent", "tracestate", "x-request-id"]);
});
