import fc from "fast-check";
import { expect, test } from "vitest";
import { indented, readEvent, writeEvent } from "./event-json.ts";

const BIG = '{"id":9007199254740993,"price":1.10}';

const textOf = ({ bytes }) => Buffer.from(bytes).toString();

test.each([
  ["JSON keeps its digits", `"data":${BIG}`, [BIG, true]],
  ["a JSON string keeps its quotes", '"data":"a"', ['"a"', true]],
  ["text is decoded", String.raw`"datacontenttype":"text/plain","data":"a\n"`, ["a\n", false]],
  ["a +json type is JSON", '"datacontenttype":"a/b+json; v=1","data":"a"', ['"a"', true]],
  ["base64 is decoded", '"data_base64":"w6k="', ["é", false]],
  ["white space around JSON is kept", '"data": 1\r\n', [" 1\r\n", true]],
  ["there may be no data", '"count":3', undefined],
])("%s", (_name, members, want) => {
  const { data } = readEvent(`{"id":"e1",${members}}`);
  expect(data && [textOf(data), data.isJson]).toEqual(want);
});

test("no attribute's text is taken for the data", () => {
  const event = readEvent(JSON.stringify({ subject: 'x","data":1}', count: 3, on: true, data: 2 }));
  expect([...event.attributes.values()]).toEqual(['x","data":1}', "3", "true"]);
  expect(textOf(event.data)).toBe("2");
});

test("indenting changes nothing but white space", () => {
  expect(indented(BIG)).toBe('{\n  "id": 9007199254740993,\n  "price": 1.10\n}');
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
      expect(indented(JSON.stringify(value, null, "\t"))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 1 },
  );
});

test("what is typed is what is sent", () => {
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string({ unit: "grapheme", minLength: 1 })), (text) => {
      expect(textOf(readEvent(writeEvent({ id: "e1" }, text)).data)).toBe(text);
    }),
    { seed: 1 },
  );
});
