import { expect, test } from "vitest";
import { nodeProblem } from "./node-version.ts";

test.for(["20.12.0", "20.20.2", "21.7.0", "22.0.0", "100.1.0"])("Node %s works", (version) => {
  expect(nodeProblem(version)).toBeUndefined();
});

test.for(["8.17.0", "18.20.5", "20.2.0", "20.11.1", "21.6.2"])("Node %s is too old", (version) => {
  expect(nodeProblem(version)).toContain(`this is Node ${version}.`);
});
