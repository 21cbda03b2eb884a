import jsonata from "jsonata";
import { expect, test } from "vitest";
import { parseInput } from "../values/input.ts";
import { explainMissingPath } from "./missing-path.ts";

const DATA =
  '{"amount":7,"res":"ok","none":null,"empty":{},"id":9007199254740993,"list":[{"a":1}]}';
const NO_AMONUT = 'data has no "amonut", only amount, res, none, empty, id, list';

test.for([
  ["amount", 'the event has no "amount"; did you mean data.amount?'],
  ["item.sku", 'the event has no "item"; did you mean $item?'],
  ["data.res.id", 'data.res is a string, so it has no "id"'],
  ["data.none.id", 'data.none is null, so it has no "id"'],
  ["data.amount.id", 'data.amount is a number, so it has no "id"'],
  ["data.id.id", 'data.id is a number, so it has no "id"'],
  ["data.empty.id", 'data.empty is an empty object, so it has no "id"'],
  ["data.amonut > 500", NO_AMONUT],
  ["$round(data.amount * data.amonut)", NO_AMONUT],
  ["(data.tip ?? 0) + data.amonut", NO_AMONUT],
  ["data.amonut[0].a", NO_AMONUT],
  ["$response.bdoy.id + 1", '$response has no "bdoy", only body'],
  ["data.list[a > 5].a", undefined],
  ["($item := data.list; $item.b)", undefined],
] as const)("%s has no value: %s", ([source, hint]) => {
  const root = parseInput({ json: `{"data":${DATA}}` });
  expect(explainMissingPath(jsonata(source), root, { response: { body: {} } })).toBe(hint);
});

test("binary data on a path that was not taken is no failure", () => {
  const root = parseInput({
    json: '{"id":"a"}',
    unreadable: { member: "data", problem: "binary" },
  });
  expect(explainMissingPath(jsonata('id = "b" ? data.a'), root, {})).toBeUndefined();
});
