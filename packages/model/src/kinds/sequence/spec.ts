import type { FlowSpec } from "../../flow/spec.ts";
import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { OnFailure, ParallelCall, UndoSpec, WaitForSpec } from "../../policy/task.ts";

/** A step as it is stored. `taskOfStep` tells its sort. */
export interface Step extends Destination, CallSpec {
  readonly name?: string;
  readonly delivery?: DeliverySpec;
  readonly delay?: string;
  readonly until?: string;
  readonly waitFor?: WaitForSpec;
  readonly parallel?: readonly ParallelCall[];
  readonly forEach?: string;
  /** How many of a `forEach`'s items are called at once. */
  readonly concurrency?: number;
  readonly undo?: UndoSpec;
  readonly onFailure?: OnFailure;
}

export interface SequenceSpec extends FlowSpec {
  readonly steps: readonly Step[];
  readonly onFailure?: OnFailure;
}
