import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { BUILT_IN_FUNCTIONS } from "./built-in.ts";

test("the list has each function that JSONata defines", () => {
  const source = readFileSync(createRequire(import.meta.url).resolve("jsonata"), "utf8");
  const defined = [...source.matchAll(/\.bind\('(\w+)', defineFunction/g)];

  expect(BUILT_IN_FUNCTIONS).toEqual(defined.map(([, name]) => `$${name}`).toSorted());
});
