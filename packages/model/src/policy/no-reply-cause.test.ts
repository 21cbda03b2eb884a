import { expect, test } from "vitest";
import { noReplyCauseOf } from "./no-reply-cause.ts";

const SERVICE = { kind: "http", url: "http://api.test" } as const;
const transform = (name: string, fields = {}) =>
  ({ kind: "transform", namespace: "shop", name, expression: "$", ...fields }) as const;

test.for([
  [transform("a"), 'the value of eventtransform/a had no "specversion"'],
  [transform("a", { sink: transform("b") }), 'the value of eventtransform/b had no "specversion"'],
  [transform("a", { sink: SERVICE, reply: { discard: true } }), "eventtransform/a discards"],
  [
    transform("a", { sink: SERVICE, reply: { jsonata: { expression: "$" } } }),
    'the reply of eventtransform/a had no "specversion"',
  ],
] as const)("a transform that gave no event is the cause (%#)", ([subscriber, cause]) => {
  expect(noReplyCauseOf(subscriber)).toContain(cause);
});

test("a transform that only passes on a service's answer is not the cause", () => {
  expect(noReplyCauseOf(transform("a", { sink: SERVICE }))).toBeUndefined();
});
