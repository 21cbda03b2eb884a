import fc from "fast-check";
import { expect, test } from "vitest";
import { createEvent } from "../event/event.ts";
import { CORE } from "../events.fixtures.ts";
import { FilterIndex } from "./filter-index.ts";
import { compileFilters, requiredType } from "./filters.ts";

test.for([
  [{ filter: { attributes: { type: "a" } } }, "a"],
  [{ filter: { attributes: { type: "" } } }, undefined],
  [{ filters: [{ prefix: { source: "/" } }, { exact: { type: "a" } }] }, "a"],
  [{ filters: [{ not: { exact: { type: "a" } } }] }, undefined],
  [{ filter: { attributes: { type: "a" } }, filters: [{ prefix: { type: "b" } }] }, undefined],
  [{}, undefined],
] as const)("%j requires the type %j", ([filters, want]) => {
  expect(requiredType(filters)).toBe(want);
});

test("the index finds what testing every filter finds", () => {
  const value = fc.constantFrom("a", "ab", "b", "undefined", "");
  const values = fc.dictionary(fc.constantFrom("type", "source"), value);
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      fc.record({ exact: values }),
      fc.record({ prefix: values }),
      fc.record({ not: tie("expression") }),
      fc.record({ any: fc.array(tie("expression"), { maxLength: 2 }) }),
    ),
  }));
  const filters = fc.record(
    { filter: fc.record({ attributes: values }), filters: fc.array(expression, { maxLength: 2 }) },
    { requiredKeys: [] },
  );
  const word = value.filter(Boolean);

  const agrees = fc.property(fc.array(filters), word, word, (all, type, source) => {
    const rows = all.map((each, number) => ({ number, filters: each }));
    const event = createEvent({ ...CORE, type, source });
    const found = new FilterIndex(rows).matching(event).toSorted((a, b) => a.number - b.number);
    expect(found).toEqual(rows.filter((row) => compileFilters(row.filters)(event)));
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});
