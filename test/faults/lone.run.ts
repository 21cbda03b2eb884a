import { test } from "../harness/index.ts";
import { expectAllExercised, expectPromisesKept } from "./expectations.ts";
import { USUAL } from "./plan.ts";
import { faultRun } from "./run.ts";

test("every promise holds on a lone server", async ({ defer }) => {
  const report = await faultRun(defer, { ...USUAL, name: "lone", nodes: 1 });

  expectPromisesKept(report);
  expectAllExercised(report);
});
