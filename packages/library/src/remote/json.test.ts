import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson, writeJson } from "./json.ts";

test.each([
  ["9007199254740991", 9007199254740991],
  ["9007199254740993", 9007199254740993n],
  ['{"a":[-9223372036854775808,1]}', { a: [-9223372036854775808n, 1] }],
  ['["9007199254740993","\\"9007199254740993"]', ["9007199254740993", '"9007199254740993']],
  ['{"9007199254740993":0.12345678901234566}', { "9007199254740993": 0.12345678901234566 }],
])("%s is read and written", (text, value) => {
  expect(parseJson(text)).toEqual(value);
  expect(writeJson(value)).toBe(text);
});

test("any JSON beside any 64-bit number keeps its text", () => {
  const long = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 64n });
  fc.assert(
    fc.property(fc.json(), long, (json, number) => {
      const text = `[${json},${number}]`;
      expect(writeJson(parseJson(text))).toBe(text);
    }),
    { seed: 7, numRuns: 500 },
  );
});
