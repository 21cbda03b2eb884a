import fc from "fast-check";
import { expect, test } from "vitest";
import { fitsDouble, LongNumber, parseExact, stringifyExact } from "./exact-json.ts";

const RUNS = { seed: 15, numRuns: 500 };

test.for([
  ["0", true],
  ["-0.0", true],
  ["1.10", true],
  ["1e3", true],
  ["0.30000000000000004", true],
  ["0.10000000000000001", true],
  ["9007199254740991", true],
  ["9007199254740992", false],
  ["9007199254740993", false],
  ["-9007199254740993", false],
  ["9007199254740993.0", false],
  ["9.007199254740993e15", false],
  ["0.1234567890123456789", false],
  ["1234567890123456.78", false],
  ["1e400", false],
  ["1e-400", false],
] as const)("%s fits a double: %s", ([token, fits]) => {
  expect(fitsDouble(token)).toBe(fits);
  expect(parseExact(token) instanceof LongNumber).toBe(!fits);
  expect(stringifyExact(parseExact(`{"a": [${token}]}`))).toBe(
    `{"a":[${fits ? Number(token) : token}]}`,
  );
});

test("an integer of any length keeps its digits, beside any other value", () => {
  const safe = fc.jsonValue().filter((value) => !/\d{16}|e[+-]/.test(JSON.stringify(value)));
  fc.assert(
    fc.property(fc.bigInt(), safe, fc.string(), (integer, other, key) => {
      const json = `[${JSON.stringify(other)},${integer},{${JSON.stringify(key)}:${integer}},"${integer}"]`;
      expect(stringifyExact(parseExact(json))).toBe(json);
    }),
    RUNS,
  );
});
