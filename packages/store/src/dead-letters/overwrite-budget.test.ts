import { expect, test } from "vitest";
import { OverwriteBudget } from "./overwrite-budget.ts";

test.for([
  { overwriteMs: 2, letters: 5_000, overwritten: 5_000 },
  { overwriteMs: 20, letters: 500, overwritten: 500 },
  { overwriteMs: 20, letters: 20_000, overwritten: 663 },
])("at $overwriteMs ms each, $overwritten of $letters letters are overwritten", async (row) => {
  let [nowMs, overwritten] = [0, 0];
  const budget = new OverwriteBudget(() => nowMs);

  for (let letter = 0; letter < row.letters; letter++) {
    await budget.during(async (overwrite) => {
      nowMs += overwrite ? row.overwriteMs : 1;
      overwritten += Number(overwrite);
    });
  }

  expect(overwritten).toBe(row.overwritten);
});
