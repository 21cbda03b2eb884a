#!/usr/bin/env node
/**
 * The file that is installed as the command. Node parses and links all static imports before it runs
 * any code, so on an old Node the command would crash before it could say why. This is built apart
 * from it, and loads it only after the check.
 */

import { nodeProblem } from "@millrace/operations/node-version";

const problem = nodeProblem(process.versions.node);
if (problem === undefined) {
  await import("./main.ts");
} else {
  process.stderr.write(`error: ${problem}\n`);
  process.exitCode = 1;
}
