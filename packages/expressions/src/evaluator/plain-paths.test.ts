import fc from "fast-check";
import { expect, test } from "vitest";
import { runJob } from "../engine/engine.ts";
import { readPath, stepsOf } from "./plain-paths.ts";

const NAMES = ["a", "b", "length", "digits", "constructor", "__proto__", "in", "null", "True"];
const FLAGS = ["_jsonata_lambda", "_jsonata_function", "sequence", "outerWrapper", "tupleStream"];

/** JSON as text, so that it can have long numbers, repeated keys and `__proto__`. */
const { json, object } = fc.letrec<{ json: string; object: string; array: string }>((tie) => ({
  json: fc.oneof(
    { depthSize: "small" },
    fc.constantFrom("null", "true", "false", "0", "1.10", "1e2", '""', '"a"', "9007199254740993"),
    tie("object"),
    tie("object"),
    tie("array"),
  ),
  object: fc
    .array(fc.tuple(fc.constantFrom("a", "a", "b", "b", ...NAMES, ...FLAGS), tie("json")), {
      maxLength: 5,
    })
    .map((members) => `{${members.map(([name, value]) => `"${name}":${value}`).join(",")}}`),
  array: fc.array(tie("json"), { maxLength: 2 }).map((items) => `[${items.join(",")}]`),
}));

const name = fc.oneof(
  { weight: 5, arbitrary: fc.constantFrom("a", "b") },
  fc.constantFrom(...NAMES),
);
const path = fc
  .tuple(fc.constantFrom("", "", "$v.", "$other."), fc.array(name, { minLength: 1, maxLength: 3 }))
  .map(([start, names]) => start + names.join("."));

test("a plain path gives what the engine gives", async () => {
  let found = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof(object, json), json, path, async (root, variable, source) => {
      const scope = { root: { json: root }, variables: { v: { json: variable } } };
      const steps = stepsOf(source);
      const quick = steps && readPath(scope, steps);
      if (quick === undefined) return;
      if (quick.json !== undefined) found++;
      const answer = await runJob({ sources: [source], scope, maxBytes: 1e6 }, () => {});
      const hints = quick.hint && { 0: quick.hint };
      expect(answer).toEqual({ kind: "values", values: [quick.json], hints });
    }),
    { seed: 15, numRuns: 5_000 },
  );
  expect(found).toBeGreaterThan(200);
});

test.for(["data.a[0]", "data.*", "$", "$$.id", "$now()", "a + b", "true", "a.in", "`a b`", "a .b"])(
  "%s is left to the engine",
  (source) => expect(stepsOf(source)).toBeUndefined(),
);

test("an input is parsed once, however many evaluations read it", () => {
  let reads = 0;
  const root = {
    get json() {
      reads++;
      return '{"data": {"flag": true}}';
    },
  };

  const values = [1, 2, 3].map(() => readPath({ root }, ["data", "flag"])?.json);

  expect([values, reads]).toEqual([["true", "true", "true"], 1]);
});
