import { createEvent } from "@millrace/events";
import fc from "fast-check";
import jsonata from "jsonata";
import { expect, test } from "vitest";
import { compile } from "../templates/program.ts";
import { eventInput } from "../values/input.ts";
import { runJob } from "./engine.ts";
import { keepDigitsInStrings } from "./exact-strings.ts";

keepDigitsInStrings();

async function valueOf(source: string, data: string | Uint8Array, type = "application/json") {
  const root = eventInput(createEvent({ id: "e", datacontenttype: type }, Buffer.from(data)));
  const answer = await runJob({ sources: [source], scope: { root }, maxBytes: 1_000 }, () => {});
  return answer.kind === "values" ? answer.values[0] : `failed: ${answer.cause}`;
}

const LONG = "9007199254740993";
const DATA = `{"id": ${LONG}, "near": 9007199254740992, "ids": [1, ${LONG}], "text": "${LONG}"}`;

test.for([
  ["data.ids[1]", LONG],
  ['{"order": data.id}', `{"order":${LONG}}`],
  ["$merge([{}, data]).id", LONG],
  ['(data ~> |$|{"more": 1}|).id', LONG],
  [LONG, LONG],
  [`-${LONG}`, `-${LONG}`],
  [`data.id = ${LONG}`, "true"],
  [`data.near = ${LONG}`, "false"],
  ["data.id = data.near", "false"],
  ["data.id in data.ids", "true"],
  ["data.near in data.ids", "false"],
  ["data.id ? 1 : 0", "1"],
  ['"a" & data.id', `"a${LONG}"`],
  ['"a" & 1700000000.123456', '"a1700000000.123456"'],
  ["$string([1700000000.123456])", '"[1700000000.123456]"'],
  ["$string($round(0.1 + 0.2, 2))", '"0.3"'],
  ["$sum([9007199254740991, -2, 2])", "9007199254740991"],
  ["$round(9007199254740991, 1)", "9007199254740991"],
  ["$round(1700000000.1234567, 9)", "1700000000.1234567"],
  ["$round(9007199254740985, -1)", "9007199254740980"],
  ['$formatNumber(9007199254740991, "0")', '"9007199254740991"'],
  ['$formatNumber(1000 / 3, "0.00")', '"333.33"'],
])("%s is exactly %s", async ([source, json]) => {
  expect(await valueOf(source, DATA)).toBe(json);
});

test.for([
  "data.id + 0",
  "-data.id",
  "data.id > data.near",
  "$sum(data.ids)",
  "$round(data.id)",
  "$number(data.id)",
  "$number(data.text)",
  "$map([data.text], $number)",
  "$eval(data.text)",
  "9007199254740991 + 2 - 2",
  "$power(3, 40)",
  "$sum([9007199254740991, 2, -2])",
  "$average([9007199254740991, 9007199254740990, 9007199254740989])",
  '$eval("$sum([9007199254740991, 2, -2])")',
  '$formatNumber(9007199254740991, "0.0")',
  '$string($map([data.text, "1"], $number))',
])("%s fails rather than round", async (source) => {
  expect(await valueOf(source, DATA)).toMatch(/^failed: .*(too many digits|not exact)/);
});

test.for([
  ["text/plain", "42", '"42"'],
  ["text/plain; charset=iso-8859-1", Buffer.from("café", "latin1"), '"café"'],
  ["application/vnd.api+json", '\ufeff{"a": 1}\r\n', '{"a":1}'],
  ["application/json", "{broken", '"{broken"'],
  ["image/png", "png", 'failed: "data" is binary (image/png)'],
  ["text/plain", Buffer.of(0xff), 'failed: "data" is binary, or is not text in the charset utf-8'],
] as const)("data of the type %s, %s, is read as %s", async ([type, data, json]) => {
  expect(await valueOf("data", data, type)).toBe(json);
  expect(await valueOf("id", data, type)).toBe('"e"');
});

test.for([
  ["$", /is binary/],
  ["$sum", /gives a function/],
  ['$pad("", 2000)', /larger than an event/],
  ['$error("no stock")', /no stock/],
] as const)("%s is a failure", async ([source, cause]) => {
  expect(await valueOf(source, "png", "image/png")).toMatch(cause);
});

test("a condition is true exactly when JSONata's $boolean is", async () => {
  const { render } = compile((compiler) => compiler.condition("when", "data"));
  const scalar = fc.constantFrom(null, 0, 1, "", "a", true, false, {}, { a: 0 }, []);
  const values = fc.oneof(
    scalar,
    fc.array(fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })), { maxLength: 3 }),
  );
  await fc.assert(
    fc.asyncProperty(values, async (value) => {
      const json = JSON.stringify(value);
      expect(String(render([{ json }]))).toBe(await valueOf("$boolean(data)", json));
    }),
    { seed: 15, numRuns: 300 },
  );
});

test("on ordinary numbers, the exact functions give what JSONata's own give", async () => {
  const source = `[
    $sum(data.list), $average(data.list), $sum(data.none), $average(data.none), $round(data.none),
    data.list.$round(), data.list.$round($, $$.data.places), data.list.$formatNumber("0.0")
  ]`;
  const number = fc.integer({ min: -1e5, max: 1e5 }).map((steps) => steps / 200);
  const cases = fc.record({ list: fc.array(number), places: fc.integer({ min: -4, max: 4 }) });
  await fc.assert(
    fc.asyncProperty(cases, async (data) => {
      const expected = JSON.stringify(await jsonata(source).evaluate({ data }));
      expect(await valueOf(source, JSON.stringify(data))).toBe(expected);
    }),
    { seed: 15, numRuns: 300 },
  );
});
