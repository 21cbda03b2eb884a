/** What the steps that fan out, undo and wait cost, beside plain steps that make as many calls. */

import {
  type Flow,
  forEachStep,
  parallelStep,
  sequence,
  undoableSequence,
  waitThenCall,
} from "../contenders/flows.ts";
import { type ContenderSpec, type Context, compare } from "../measure/comparison.ts";
import type { Findings } from "../report/results.ts";
import { thisBuildAlone } from "./each-build.ts";

function contender(name: string, flow: Flow): ContenderSpec {
  return { name, relay: { sync: "always", flow }, form: "json" };
}

export function steps(context: Context): Promise<Findings> {
  const plain = contender("three plain steps", sequence(3));
  const others = [
    contender("three steps, two with an undo", undoableSequence(3)),
    contender("a parallel of three calls", parallelStep(3)),
    contender("a forEach of three items", forEachStep(3)),
    contender("a delay of 100 ms, then a call", waitThenCall({ name: "wait", delay: "100ms" })),
  ];
  return compare(thisBuildAlone(context), {
    contenders: [plain, ...others],
    figureSpecs: others.map((of) => ({ of, to: plain })),
    notes: [
      "The forEach's list needs the evaluator's process, whose CPU time is not in the table.",
    ],
  });
}
