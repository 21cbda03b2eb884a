import { expect, test } from "vitest";
import { createEvent } from "./event.ts";
import { isField, where } from "./where.ts";

const matches = (field: string, value: string, data?: string) =>
  where([{ field, value }])(
    createEvent(
      { id: "a", subject: "x=1", shop: 7, rush: true, empty: "" },
      data === undefined ? undefined : Buffer.from(data),
    ),
  );

test.for<[string, string, boolean]>([
  ["subject", "x=1", true],
  ["Subject", "x=1", true],
  ["subject", "X=1", false],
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
  expect(where([id, { field: "type", value: "t" }])(event)).toBe(true);
  expect(where([id, { field: "type", value: "u" }])(event)).toBe(false);
});

test.for(["", "order.id", "data.", "subject!", "a b"])("%j is not a field", (text) => {
  expect(isField(text)).toBe(false);
});
