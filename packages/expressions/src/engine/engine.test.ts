import { createEvent } from "@millrace/events";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compile } from "../templates/program.ts";
import { eventInput } from "../values/input.ts";
import { runJob } from "./engine.ts";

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
