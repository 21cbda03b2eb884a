import { expect, test } from "vitest";
import { parseSelector } from "./selector.ts";

test.each([
  ["app=shop", true],
  ["app == shop", true],
  ["app=bank", false],
  ["app!=bank", true],
  ["absent!=x", true],
  ["app", true],
  ["!app", false],
  ["constructor", false],
  ["example.com/tier in (a, b),app=shop", true],
  ["example.com/tier notin (a,b)", false],
  ["app=shop,absent", false],
])("%s selects: %s", (text, selects) => {
  expect(parseSelector(text)?.({ app: "shop", "example.com/tier": "b" })).toBe(selects);
});

test.each(["", " ", "app=shop,", "=x", "a in ()", "a=b=c", "a b"])("%j is no selector", (text) => {
  expect(parseSelector(text)).toBeUndefined();
});
