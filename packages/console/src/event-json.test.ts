import fc from "fast-check";
import { expect, test } from "vitest";
import { base64Of, indented, readEvent, writeEvent } from "./event-json.ts";

const BIG = '{"id":9007199254740993,"price":1.10}';

test.each([
  ["JSON keeps its digits", `"data":${BIG}`, { form: "json", text: BIG }],
  ["a JSON string keeps its quotes", '"data":"a"', { form: "json", text: '"a"' }],
  [
    "text is decoded",
    String.raw`"datacontenttype":"text/plain","data":"a\n"`,
    { form: "text", text: "a\n" },
  ],
  [
    "a +json type is JSON",
    '"datacontenttype":"a/b+json; v=1","data":"a"',
    { form: "json", text: '"a"' },
  ],
  ["base64 that is UTF-8 is text", '"data_base64":"w6k="', { form: "text", text: "é" }],
  ["other bytes stay base64", '"data_base64":"/w=="', { form: "base64", text: "/w==" }],
  ["there may be no data", '"count":3', undefined],
])("%s", (_name, members, data) => {
  expect(readEvent(`{"id":"e1",${members}}`).data).toEqual(data);
});

test("no attribute's text is taken for the data", () => {
  const event = readEvent(JSON.stringify({ subject: 'x","data":1}', count: 3, on: true, data: 2 }));
  expect([...event.attributes.values()]).toEqual(['x","data":1}', "3", "true"]);
  expect(event.data?.text).toBe("2");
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
      expect(readEvent(writeEvent({ id: "e1" }, text)).data?.text).toBe(text);
      expect(base64Of({ form: "text", text })).toBe(Buffer.from(text).toString("base64"));
    }),
    { seed: 1 },
  );
  expect(base64Of({ form: "base64", text: "not base64!" })).toBeUndefined();
});
