import fc from "fast-check";
import { expect, test } from "vitest";
import { nearJson, SEEDED } from "../events.fixtures.ts";
import { isJson, scanArray, scanObject } from "./json-scanner.ts";

function expectSameVerdictAsJsonParse(bytes: Buffer) {
  let value: unknown;
  try {
    value = JSON.parse(bytes.toString());
  } catch {
    value = undefined;
  }
  expect({
    isJson: isJson(bytes),
    isArray: scanArray(bytes, () => {}),
    isObject: scanObject(bytes, () => {}),
  }).toEqual({
    isJson: value !== undefined,
    isArray: Array.isArray(value),
    isObject: value instanceof Object && !Array.isArray(value),
  });
}

test("agrees with JSON.parse on damaged documents", () => {
  expect.hasAssertions();
  fc.assert(fc.property(nearJson, expectSameVerdictAsJsonParse), { ...SEEDED, numRuns: 2000 });
});

test("agrees with JSON.parse on short runs of tokens", () => {
  expect.hasAssertions();
  const punctuation = '{}[]",: \t-+.01eE'.split("");
  const unit = fc.constantFrom(...punctuation, '"a":', "\\u00e9", "\\u0", "\\n", "null", "tru");
  const source = fc.string({ unit, maxLength: 6 }).map((tokens) => Buffer.from(tokens));
  fc.assert(fc.property(source, expectSameVerdictAsJsonParse), { ...SEEDED, numRuns: 10_000 });
});

test("takes any depth of nesting", () => {
  const opened = '[{"a":'.repeat(200_000);
  expect(isJson(Buffer.from(`${opened}1${"}]".repeat(200_000)}`))).toBe(true);
  expect(isJson(Buffer.from(`${opened}1${"]}".repeat(200_000)}`))).toBe(false);
  expect(isJson(Buffer.from(opened))).toBe(false);
});
