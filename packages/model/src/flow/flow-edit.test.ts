import { expect, test } from "vitest";
import { revise } from "../resource/revise.ts";

const branchOf = (letter: string) => ({
  filter: /[A-Z]/.test(letter) ? { ref: { name: "filter" } } : undefined,
  subscriber: { ref: { name: letter.toLowerCase() } },
});

/** Each letter is a service, a capital one with a filter. Applies the lists one after the other, from generation 1. */
function positions(kind: string, ...lists: string[]) {
  let stored;
  for (const list of lists) {
    const steps = list.split("").map((name) => ({ ref: { name } }));
    const spec = kind === "Sequence" ? { steps } : { branches: list.split("").map(branchOf) };
    const manifest = { kind, metadata: { name: "flow", namespace: "default" }, spec };
    stored = revise(stored, manifest as never, { uid: "uid", now: "now" });
  }
  return stored.positions.join(" ");
}

test.each([
  ["new destinations apply in place", ["abc", "xby"], "0 1 2"],
  ["a removed step makes a new list", ["abc", "ac"], "0 1-r2"],
  ["an added step makes a new list", ["ab", "abc"], "0 1-r2 2-r2"],
  ["a moved step makes a new list", ["abc", "bac"], "0 1-r2 2-r2"],
  ["a destination that is in the list makes a new list", ["ab", "aa"], "0 1-r2"],
  ["a later edit in place keeps the new list", ["abc", "ac", "ax", "ax"], "0 1-r2"],
  ["going back never reuses a name", ["ab", "a", "ab"], "0 1-r3"],
])("in a Sequence, %s", (_title, lists, expected) => {
  expect(positions("Sequence", ...lists)).toBe(expected);
});

test.each([
  ["new destinations apply in place", ["ab", "xy"], "0 1"],
  ["a removed branch leaves the others theirs", ["abc", "bc"], "1 2"],
  ["a moved branch keeps its children", ["ab", "ba"], "1 0"],
  ["an added branch gets new ones", ["ab", "xab"], "0-r2 0 1"],
  ["a new filter applies in place", ["ab", "aB"], "0 1"],
  ["a subscriber that moves under a new filter takes no other's events", ["ab", "Bc"], "0-r2 1-r2"],
  ["twin branches each have their own", ["a", "aa"], "0 1-r2"],
])("in a Parallel, %s", (_title, lists, expected) => {
  expect(positions("Parallel", ...lists)).toBe(expected);
});

const [PUT, DELETE] = ["PUT", "DELETE"].map((method) => ({ request: { method, path: "/a" } }));
const saying = (text: string, name?: string) => ({ name, request: { text } });

test.each([
  ["a new path applies in place", [PUT, DELETE], [PUT, { request: { path: "/b" } }], "0 1"],
  ["a new body applies in place", [saying("a"), saying("b")], [saying("a"), saying("c")], "0 1"],
  ["swapped operations make a new list", [PUT, DELETE], [DELETE, PUT], "0 1-r2"],
  [
    "swapped bodies make a new list",
    [saying("a"), saying("b")],
    [saying("b"), saying("a")],
    "0 1-r2",
  ],
  [
    "swapped names make a new list, whatever else changes",
    [saying("a", "x"), saying("b", "y")],
    [saying("c", "y"), saying("d", "x")],
    "0 1-r2",
  ],
])("among steps that call one API, %s", (_title, before, after, expected) => {
  const stored = [before, after].reduce((previous, calls) => {
    const steps = calls.map((call) => ({ ref: { name: "api" }, ...call }));
    const manifest = { kind: "Sequence", metadata: { name: "f", namespace: "n" }, spec: { steps } };
    return revise(previous, manifest as never, { uid: "uid", now: "now" });
  }, undefined);
  expect(stored.positions.join(" ")).toBe(expected);
});

const API = { ref: { name: "api" } };
const AWAITED = { broker: "b", type: "t", key: "id", timeout: "1h" };
const DELAY = { name: "a", delay: "1h" };
const EACH = { name: "a", forEach: "data.items", ...API };
const waiting = (more = {}) => ({ name: "a", waitFor: { ...AWAITED, ...more } });
const all = (...names: string[]) => ({
  name: "a",
  parallel: names.map((name) => ({ name, ...API })),
});

function positionsOfSteps(...lists: object[][]) {
  const stored = lists.reduce((previous, steps) => {
    const manifest = { kind: "Sequence", metadata: { name: "f", namespace: "n" }, spec: { steps } };
    return revise(previous, manifest as never, { uid: "uid", now: "now" });
  }, undefined);
  return stored.positions.join(" ");
}

const FIRST = { ref: { name: "first" } };

test.each([
  ["delay", DELAY, { ...DELAY, delay: "2h" }],
  ["when", DELAY, { ...DELAY, when: "data.slow" }],
  ["until", { name: "a", until: "data.a" }, { name: "a", until: "data.b" }],
  ["timeout", waiting(), waiting({ timeout: "2h", onTimeout: "continue" })],
  ["eventKey that says what the default did", waiting(), waiting({ eventKey: "id" })],
  ["list for forEach", EACH, { ...EACH, forEach: "data.lines", concurrency: 2 }],
  ["destination for forEach", EACH, { ...EACH, ref: { name: "other" } }],
  ["call under parallel", all("x"), all("y", "x")],
  ["undo", API, { ...API, undo: { request: {} }, onFailure: "undo" }],
])("a new %s applies in place", (_title, before, after) => {
  expect(positionsOfSteps([FIRST, before], [FIRST, after])).toBe("0 1");
});

test.each([
  ["name", DELAY, { ...DELAY, name: "b" }],
  ["sort of wait", DELAY, { name: "a", until: "data.t" }],
  ["call in the place of a wait", DELAY, { name: "a", ...API }],
  ["forEach on a call", { name: "a", ...API }, EACH],
  ["broker", waiting(), waiting({ broker: "c" })],
  ["type", waiting(), waiting({ type: "u" })],
  ["filter", waiting(), waiting({ filters: [{ exact: { source: "s" } }] })],
  ["key", waiting(), waiting({ key: "subject" })],
  ["eventKey", waiting(), waiting({ eventKey: "subject" })],
])("a new %s makes a new list, except in the first step", (_title, before, after) => {
  expect(positionsOfSteps([FIRST, before], [FIRST, after])).toBe("0 1-r2");
  expect(positionsOfSteps([before, FIRST], [after, FIRST])).toBe("0 1");
});
