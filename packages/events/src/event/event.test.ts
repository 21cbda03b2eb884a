import { expect, test } from "vitest";
import {
  attributesOf,
  binary,
  CORE,
  eventOf,
  headersOf,
  overNats,
  readJson,
} from "../events.fixtures.ts";
import { createEvent, fromHttp, NO_LIMITS, toHttp, toJson, withAttributes } from "../index.ts";

test("withAttributes sets and removes, leaving the original alone", () => {
  const event = createEvent({ ...CORE, gone: "a" });
  const changed = withAttributes(event, { gone: undefined, empty: "", code: 500 });
  expect(attributesOf(overNats(changed))).toEqual({ ...CORE, empty: "", code: 500 });
  expect(attributesOf(event)).toEqual({ ...CORE, gone: "a" });
});

test("only a changed attribute loses its spelling", () => {
  const event = eventOf(fromHttp(binary({ "ce-a": "x y", "ce-b": "x y" }), NO_LIMITS));
  const headers = headersOf(toHttp(withAttributes(event, { b: "y z" }), "binary"));
  expect(headers).toMatchObject({ "ce-a": "x y", "ce-b": "y%20z" });
});

test("data keeps its form until the content type changes", () => {
  const event = readJson('"data":{}');
  const dataAfter = (changes: Record<string, string>) =>
    JSON.parse(toJson(withAttributes(event, changes))).data;
  expect(dataAfter({ a: "b" })).toEqual({});
  expect(dataAfter({ datacontenttype: "text/plain" })).toBe("{}");
});
