import type { Destination } from "../../policy/spec.ts";
import type { Task } from "../../policy/task.ts";
import type { Step } from "./spec.ts";

/**
 * A stored step has no tag, because Knative's manifests have none. This is the one place that
 * tells a step's sort from its fields. A step that makes one call has no task.
 */
export function taskOfStep(step: Step): Task | undefined {
  const { delay, until, waitFor, parallel, forEach, concurrency } = step;
  if (delay !== undefined) return { kind: "delay", duration: delay };
  if (until !== undefined) return { kind: "until", expression: until };
  if (waitFor) return { kind: "waitFor", ...waitFor };
  if (parallel) return { kind: "parallel", calls: parallel };
  return forEach === undefined ? undefined : { kind: "forEach", items: forEach, concurrency };
}

/** These fields alone, out of a step or a call. It is empty if there is no destination. */
export function destinationOf({ ref, uri, CACerts }: Destination): Destination {
  return {
    ...(ref !== undefined && { ref }),
    ...(uri !== undefined && { uri }),
    ...(CACerts !== undefined && { CACerts }),
  };
}

export function hasUndo({ undo, parallel = [] }: Step): boolean {
  return undo !== undefined || parallel.some((call) => call.undo !== undefined);
}
