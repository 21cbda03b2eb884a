import { expect, test } from "vitest";
import { createEvent } from "../event/event.ts";
import { binary, CORE, eventOf, readJson } from "../events.fixtures.ts";
import { fromHttp, NO_LIMITS } from "../index.ts";
import { compileFilters } from "./filters.ts";

const EVENT = createEvent({
  ...CORE,
  type: "shop.order.paid",
  dataschema: "urn:order",
  datacontenttype: "application/json ; charset=utf-8",
  total: 120,
  gift: false,
  note: "",
});
const YES = { exact: { source: "/shop" } };
const NO = { exact: { source: "/bank" } };

test.for([
  [{}, true],
  [{ type: "shop.order.paid", source: "/shop" }, true],
  [{ type: "shop.order.paid", source: "/bank" }, false],
  [{ type: "Shop.order.paid" }, false],
  [{ type: "shop.order" }, false],
  [{ total: "120", gift: "false" }, true],
  [{ type: "", gift: "", note: "" }, true],
  [{ subject: "" }, false],
  [{ constructor: "" }, false],
  [{ schemaurl: "urn:order", datamediatype: "application/json" }, true],
  [{ datacontenttype: "application/json" }, false],
  [{ datacontentencoding: "" }, false],
] as const)("filter.attributes %j gives %j", ([attributes, matches]) => {
  expect(compileFilters({ filter: { attributes } })(EVENT)).toBe(matches);
});

test.for([
  [{ exact: { type: "shop.order.paid", total: "120" } }, true],
  [{ exact: { type: "shop.order.paid", total: "12" } }, false],
  [{ exact: { source: "/Shop" } }, false],
  [{ exact: { subject: "undefined" } }, false],
  [{ exact: { schemaurl: "urn:order" } }, true],
  [{ prefix: { type: "shop.", total: "1" } }, true],
  [{ prefix: { type: "shop.", total: "2" } }, false],
  [{ prefix: { type: "order" } }, false],
  [{ prefix: { type: "SHOP" } }, false],
  [{ prefix: { constructor: "function" } }, false],
  [{ suffix: { type: ".paid", datamediatype: "/json" } }, true],
  [{ suffix: { type: "order" } }, false],
  [{ suffix: { subject: "d" } }, false],
  [{ all: [YES, YES] }, true],
  [{ all: [YES, NO] }, false],
  [{ any: [NO, YES] }, true],
  [{ any: [NO, NO] }, false],
  [{ not: YES }, false],
  [{ not: { exact: { subject: "a" } } }, true],
  [{ all: [{ any: [NO, { not: NO }] }, { not: { all: [YES, NO] } }] }, true],
  [{ cesql: "type LIKE 'shop.%' AND total > 100" }, true],
  [{ cesql: "total > 120" }, false],
  [{ cesql: "'true'" }, false],
  [{ cesql: "1" }, false],
  [{ cesql: "NOT total" }, false],
  [{ cesql: "subject = 'a' OR TRUE" }, false],
  [{ cesql: "EXISTS schemaurl" }, false],
  [{ not: { cesql: "subject = 'a'" } }, true],
] as const)("%j gives %j", ([expression, matches]) => {
  expect(compileFilters({ filters: [expression] })(EVENT)).toBe(matches);
});

test.for([
  ["no filter matches everything", {}, true],
  ["an empty filter matches everything", { filter: {}, filters: [] }, true],
  ["every entry must hold", { filters: [YES, NO] }, false],
  ["filters replaces filter", { filter: { attributes: NO.exact }, filters: [YES, YES] }, true],
  ["filter does not rescue filters", { filter: { attributes: YES.exact }, filters: [NO] }, false],
  ["an empty list replaces nothing", { filter: { attributes: NO.exact }, filters: [] }, false],
] as const)("%s", ([, spec, matches]) => {
  expect(compileFilters(spec)(EVENT)).toBe(matches);
});

test("an extension comes before a derived name, and may be called constructor", () => {
  const own = { schemaurl: "mine", datacontentencoding: "base64", constructor: "acme" };
  const event = createEvent({ ...CORE, dataschema: "urn:order", ...own });

  expect(compileFilters({ filters: [{ exact: own }] })(event)).toBe(true);
});

test("an event matches alike in binary and in structured mode", () => {
  const matches = compileFilters({
    filters: [{ exact: { total: "120", gift: "true" } }, { cesql: "total > 99 AND gift = TRUE" }],
  });
  const headers = { "ce-total": "120", "ce-gift": "true" };

  expect(matches(eventOf(fromHttp(binary(headers), NO_LIMITS)))).toBe(true);
  expect(matches(readJson('"total":120,"gift":true'))).toBe(true);
});

test("an error on one event does not carry over to the next", () => {
  const matches = compileFilters({ filters: [{ cesql: "total > 100" }] });

  expect([EVENT, createEvent(CORE), EVENT].map(matches)).toEqual([true, false, true]);
});

test.for([
  [{}, "must hold one of"],
  [{ not: { cesql: "type =" } }, "invalid CESQL: at column 7"],
] as const)("%j, which validation refuses, does not compile", ([expression, message]) => {
  expect(() => compileFilters({ filters: [expression] })).toThrow(message);
});

const [A, B] = [{ jsonata: "a" }, { jsonata: "b" }];

test.for([
  [[A, NO], {}, false],
  [[{ any: [A, YES] }], {}, true],
  [[A, YES, { not: B }], {}, ["a", "b"]],
  [[A, YES, { not: B }], { a: true }, ["b"]],
  [[A, YES, { not: B }], { b: true }, false],
  [[A, YES, { not: B }], { a: true, b: false }, true],
  [[{ any: [{ all: [A, NO] }, B] }], {}, ["b"]],
] as const)("%j, knowing %j, gives %j", ([filters, known, match]) => {
  expect(compileFilters({ filters })(EVENT, new Map(Object.entries(known)))).toEqual(match);
});
