import { expect, test } from "vitest";
import { createEvent } from "../event/event.ts";
import { toNats } from "../transport/nats.ts";
import { fieldMeantBy, isField, normalTest, valuesOf, where } from "./where.ts";

/** Also checks that neither the quick look at its message nor an index misses an event that matches. */
function matches(field: string, value: string, data?: string) {
  const attributes = {
    specversion: "1.0",
    subject: "x=1",
    town: "Bad Tölz",
    shop: 7,
    rush: true,
    empty: "",
  };
  const event = createEvent(attributes, data === undefined ? undefined : Buffer.from(data));
  const tests = where([{ field, value }]);
  const isMatch = tests.matches(event);
  expect(isMatch && tests.rulesOut(toNats(event))).toBe(false);
  const wanted = normalTest({ field, value });
  const indexed = valuesOf(event, wanted.field).map(
    (each) => normalTest({ field, value: each }).value,
  );
  expect(isMatch && field !== "data" && !indexed.includes(wanted.value)).toBe(false);
  return isMatch;
}

test.for<[string, string, boolean]>([
  ["subject", "x=1", true],
  ["Subject", "x=1", true],
  ["subject", "X=1", false],
  ["town", "Bad Tölz", true],
  ["shop", "7", true],
  ["rush", "true", true],
  ["empty", "", true],
  ["absent", "", false],
  ["absent", "undefined", false],
  ["data", "", false],
  ["data.id", "a", false],
])("%s=%s, of an event with no data: %s", ([field, value, expected]) => {
  expect(matches(field, value)).toBe(expected);
});

test.for<[string, string, string, boolean]>([
  ["data.n", "9007199254740993", '{"n":9007199254740993}', true],
  ["data.n", "9007199254740992", '{"n":9007199254740993}', false],
  ["data.n", "9007199254740993", '{"n":9007199254740992}', false],
  ["data.n", "1.1", '{"n":1.10}', true],
  ["data.n", "1200", '{"n":1.2E3}', true],
  ["data.n", "0.05", '{"n":5e-2}', true],
  ["data.n", "0", '{"n":-0.0}', true],
  ["data.n", "120", '{"n":12}', false],
  ["data.n", "12", '{"n":-12}', false],
  ["data.n", "007", '{"n":7}', false],
  ["data.n", "7", '{"n":"7"}', true],
  ["data.n", "7.0", '{"n":"7"}', false],
  ["data.n", "null", '{"n":null}', true],
  ["data.n", "null", "{}", false],
  ["data.n", "false", '{ "n" : false }', true],
  ["data.n", "{}", '{"n":{}}', false],
  ["data.n", "1", '{"n":1,"n":2}', false],
  ["data.n", "1", '\ufeff{"n":1}', true],
  ["data.n", "1", '{"n":1,', false],
  ["data.n", "1", '{"m":{"n":1}}', false],
  ["data.größe", 'a"é', '{"gr\\u00f6ße":"a\\"\\u00e9"}', true],
  ["data.a.b", "1", '{"a":{"b":1}}', true],
  ["data.a.b", "1", '{"a":{"b":2},"a.b":1}', true],
  ["data.a.b", "1", '{"a":1}', false],
  ["data.items.1.sku", "y", '{"items":[{"sku":"x"},{"sku":"y"}]}', true],
  ["data.items[0].sku", "y", '{"items":[{"sku":"x"},{"sku":"y"}]}', false],
  ["data[1][0]", "y", '[[],["y"]]', true],
  ["data.constructor.name", "Object", "{}", false],
  ["data", "plain words", "plain words", true],
  ["data", "a", '"a"\n', true],
  ["data", "a", '"a', false],
])("%s=%s, of %s: %s", ([field, value, data, expected]) => {
  expect(matches(field, value, data)).toBe(expected);
});

test("an event must pass every test", () => {
  const event = createEvent({ id: "a", type: "t" });
  const id = { field: "id", value: "a" };
  expect(where([id, { field: "type", value: "t" }]).matches(event)).toBe(true);
  expect(where([id, { field: "type", value: "u" }]).matches(event)).toBe(false);
});

test("only a message in binary mode is ruled out unread", () => {
  const tests = where([
    { field: "id", value: "a" },
    { field: "datacontenttype", value: "text/plain" },
  ]);
  const body = Buffer.from('{"id":"a"}');
  const binary = (id: string) => ({
    headers: [
      ["ce-specversion", "1.0"],
      ["CE-Id", id],
    ] as const,
    body,
  });
  expect(
    [binary("b"), binary("%61"), { headers: [], body }].map((each) => tests.rulesOut(each)),
  ).toEqual([true, false, false]);
});

test.for(["", "order.id", "data.", "subject!", "a b"])("%j is not a field", (text) => {
  expect(isField(text)).toBe(false);
});

test.for([
  ["ce-subject", "subject"],
  ["Ce-Type", "type"],
  ["content-type", "datacontenttype"],
  ["order_id", "data.order_id"],
  ["order.id", "data.order.id"],
  ["Data.id", "data.id"],
  ["a b", undefined],
])("%j is no field, and may mean %j", ([text, meant]) => {
  expect([isField(text), fieldMeantBy(text)]).toEqual([false, meant]);
});
