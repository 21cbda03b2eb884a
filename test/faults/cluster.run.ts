import { test } from "../harness/index.ts";
import { expectAllExercised, expectPromisesKept } from "./expectations.ts";
import { USUAL } from "./plan.ts";
import { faultRun } from "./run.ts";

test("every promise holds on a cluster", async ({ defer }) => {
  const report = await faultRun(defer, { ...USUAL, name: "cluster", nodes: 3 });

  expectPromisesKept(report);
  expectAllExercised(report);
});
