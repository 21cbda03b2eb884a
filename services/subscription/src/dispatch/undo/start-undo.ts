/**
 * An undo is a continuation of the step that failed. It is stored first, and then claims the step's
 * decision for itself. So once that decision says "undo", there is a stored message that will do it.
 */

import { type Binding, routesOf } from "@millrace/model";
import {
  DETAIL_BYTES,
  type Failure,
  hasUnknownCall,
  type KeptFailure,
  type RunProgress,
} from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { isUnknownAfter, type SendFailure } from "../failure/send-failure.ts";
import type { Attempt } from "../handlers/handler.ts";
import type { Failed } from "../observe/observer.ts";
import { decisionIdOf, idSuffixOf, ownUndoable } from "../progress/progress.ts";
import { sealWhatFits } from "../progress/seal.ts";
import { continuationOf, continueLater } from "../progress/store-again.ts";
import { PASSED, type SendResult } from "../transport/send.ts";
import { decideUndo } from "./decide-undo.ts";

const UNKNOWN = "nothing was undone, as the outcome of a call is unknown: it may have taken effect";

/** What follows a step's failure for good: a dead letter that keeps the run's progress, or an undo. */
export function afterFinalFailure(attempt: Attempt<DecodedEvent>, sent: SendFailure): Failed {
  const { message, policy } = attempt;
  const given = sent.progress ?? message.progress;
  if (given === undefined || sent.failure.undo) return { ...sent, decision: { kind: "dead" } };
  if (given.undoing) {
    const failure = { ...sent.failure, undo: "failed" } as const;
    return { ...sent, failure, progress: given, decision: { kind: "dead" } };
  }

  const makesCalls = routesOf(policy.action).length > 0;
  const wasUnknown = hasUnknownCall(given) || (makesCalls && attempt.isInDoubt);
  const isUnknown = isUnknownAfter(wasUnknown, sent);
  const { reason } = sent.failure;
  const undo = decideUndo({ onFailure: policy.onFailure, reason, progress: given, isUnknown });
  const progress = { ...given, decisionId: given.decisionId ?? decisionIdOf(message), isUnknown };
  if (undo === "undo") return { ...sent, progress, decision: { kind: "undo" } };

  const noted = undo === "unknown" ? withNote(sent.failure, UNKNOWN) : sent.failure;
  const failure = undo === "none" ? noted : { ...noted, undo };
  return { ...sent, failure, progress, decision: { kind: "dead" } };
}

/** Adds Millrace's own words to what a dead letter shows. The response is cut to make room. */
export function withNote(failure: Failure, note: string): Failure {
  const added = Buffer.from(`\n(${note})`);
  const kept = failure.detail.subarray(0, DETAIL_BYTES - added.length);
  return { ...failure, detail: Buffer.concat([kept, added]) };
}

export function startUndo(
  context: DispatchContext,
  binding: Binding,
  attempt: Attempt<DecodedEvent>,
  { failure, progress, event, attempts = attempt.number }: Failed,
): Promise<SendResult> {
  const { reason, destination, code, request, call } = failure;
  const detail = Buffer.from(failure.detail.subarray(0, DETAIL_BYTES)).toString("base64");
  const kept: KeptFailure = { reason, destination, code, detail, request, call, attempts };
  const undoing = { ...progress, retries: undefined, undoing: { failure: kept } };
  return storeUndo(context, binding, attempt, { progress: undoing, event }, "undo");
}

/**
 * For a delivery that finds its step decided for an undo, as after a crash. The run must not go on.
 * The undo that won knows nothing of the calls that this delivery has finished, so they get their own.
 */
export function yieldToUndo(
  context: DispatchContext,
  binding: Binding,
  attempt: Attempt<DecodedEvent>,
  given: RunProgress | undefined,
): Promise<SendResult> | SendResult {
  const own = ownUndoable(attempt.message, given);
  if (own.length === 0) return { ...PASSED, isSkipped: true, mayLeaveCalls: true };
  const progress = { plans: given?.plans, undoable: own, undoing: { isDecided: true } };
  return storeUndo(context, binding, attempt, { progress }, "late-undo");
}

async function storeUndo(
  context: DispatchContext,
  binding: Binding,
  attempt: Attempt<DecodedEvent>,
  { progress, event = attempt.message.event }: Pick<SendFailure, "progress" | "event">,
  purpose: "undo" | "late-undo",
): Promise<SendResult> {
  if (event === undefined) return { kind: "interrupted" };
  const sealed = sealWhatFits(context.store, attempt.message.run, progress, event);
  const message = continuationOf(attempt, event, sealed);
  const suffix = idSuffixOf(attempt.message, progress);
  const stored = await continueLater(context, binding, attempt, message, `${purpose}${suffix}`);
  return stored.kind === "accepted" ? { ...stored, mayLeaveCalls: true } : stored;
}
