import { expect, test } from "vitest";
import { jsonFault } from "./json-errors.ts";

test.each([
  ['{"a":1,}', "line 1, column 8, a name in double quotes"],
  ['{\n  "a": 1\n  "b": 2\n}', "line 3, column 3, a comma"],
  ["{'a':1}", "line 1, column 2, a name or a string needs straight double quotes"],
  ["{“a”:1}", "line 1, column 2"],
  ["[1,2", "line 1, column 5, a closing ]"],
  ["{} // why", "line 1, column 4, JSON has no comments"],
  ['{"a":"b', "line 1, column 6, a string is not closed"],
])("%s", (text, want) => {
  expect(jsonFault(text)).toContain(want);
});

test("valid JSON has no fault, and any depth has an answer", () => {
  expect(jsonFault(' {"a": [1e400]}\r\n')).toBeUndefined();
  expect(jsonFault("[".repeat(100_000))).toContain("not valid JSON");
});
