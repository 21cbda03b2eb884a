import fc from "fast-check";
import { expect, test } from "vitest";
import { createEvent } from "../event/event.ts";
import { dataEditor, readAsJson } from "./json-data.ts";

const editorOf = (data: string | undefined, datacontenttype = "application/json") =>
  dataEditor(createEvent({ datacontenttype }, data === undefined ? data : Buffer.from(data)));

test.for([
  ["{}", '{"r":1}'],
  [" { } ", ' {"r":1 } '],
  ['\ufeff{\r\n  "a": 1.10\r\n}\r\n', '\ufeff{\r\n  "a": 1.10,"r":1\r\n}\r\n'],
  ['{"r": [0], "z": 9007199254740993}', '{"r": 1, "z": 9007199254740993}'],
  ['{"r": 0, "\\u0072": 0}', '{"r": 1, "\\u0072": 1}'],
  ['{"a": {"r": 0}}', '{"a": {"r": 0},"r":1}'],
])("setting r in %j gives %j", ([before, after]) => {
  expect(editorOf(before)?.([["r", "1"]]).toString()).toBe(after);
});

test.for([[undefined], [""], ["[]"], ["null"], ['{"a":'], ["{}", "text/plain"]])(
  "%j is no object to set members in",
  ([data, type]) => expect(editorOf(data, type)).toBeUndefined(),
);

test("setting a member keeps every other byte", () => {
  const space = fc.constantFrom("", " ", "\r\n\t");
  const value = fc.oneof(
    fc.json(),
    fc.constantFrom("9007199254740993", "1.10", "1E+2", '"\\u00e9"'),
  );
  const member = fc.tuple(space, fc.string({ unit: "binary" }), space, value, space);
  const members = fc.uniqueArray(member, { selector: ([, name]) => name, maxLength: 5 });

  fc.assert(
    fc.property(members, fc.string(), fc.nat(), value, (given, newName, choice, json) => {
      const write = (all: typeof given) =>
        all.map(([a, name, b, text, c]) => `${a}${JSON.stringify(name)}:${b}${text}${c}`).join(",");
      const name = given[choice % (given.length + 1)]?.[1] ?? newName;
      const edited = editorOf(`{${write(given)}}`)!([[name, json]]).toString();

      const isNew = given.every(([, other]) => other !== name);
      const addition = `${given.length > 0 ? "," : ""}${JSON.stringify(name)}:${json}`;
      const replaced = given.map((each) => (each[1] === name ? each.with(3, json) : each));
      const original = write(given);
      const end = original.length - (given.at(-1)?.[4].length ?? 0);
      const expected = isNew
        ? original.slice(0, end) + addition + original.slice(end)
        : write(replaced);
      expect(edited).toBe(`{${expected}}`);
    }),
    { seed: 15, numRuns: 500 },
  );
});

test.for([
  ["application/json; charset=iso-8859-1", { json: JSON.stringify('{"a":"é"}') }],
  ["application/json", { kind: "unreadable" }],
] as const)("JSON in Latin-1 with the type %s is not parsed", ([type, reading]) => {
  expect(readAsJson(Buffer.from('{"a":"é"}', "latin1"), type)).toMatchObject(reading);
});
