import type { OnFailure } from "@millrace/model";
import type { Failure, RunProgress } from "@millrace/store";

/** What is known of a failure for good. */
export interface FinalFailure {
  readonly onFailure: OnFailure | undefined;
  readonly reason: Failure["reason"];
  readonly progress: RunProgress | undefined;
  /** A call of the failed step may have taken effect. */
  readonly isUnknown: boolean;
}

/** `none` makes an ordinary dead letter. `possible` and `unknown` leave the undo to an operator. */
export function decideUndo(failure: FinalFailure): "none" | "undo" | "possible" | "unknown" {
  const { onFailure, reason, progress, isUnknown } = failure;
  if (!progress?.undoable?.length) return "none";
  if (isUnknown) return "unknown";
  return onFailure === "undo" && reason !== "cancelled" ? "undo" : "possible";
}
