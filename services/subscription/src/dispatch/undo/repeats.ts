/**
 * Keeps the repeats of a delivery from making calls that no undo will know of.
 *
 * A `parallel` or a `forEach` starts no further call after a refusal. Its repeat makes every call, to
 * learn which have finished, and so it can make some that the first delivery never reached. If the
 * repeat then crashes, only another repeat can find those calls, and the event must still be there for
 * it. So the deliveries of one message race for a decision, which has three outcomes:
 *
 * - `begun`: a repeat has begun its calls. Only a delivery that makes every call may end the event.
 * - `ended`: a delivery has stored all that there is to know, and is about to acknowledge.
 * - `undo`: a repeat has found the step decided for an undo, before any other repeat had begun.
 */

import { routesOf } from "@millrace/model";
import { isOutage, type Store } from "@millrace/store";
import type { DecodedEvent } from "../decode.ts";
import type { Attempt } from "../handlers/handler.ts";
import { decisionIdOf } from "../progress/progress.ts";

/**
 * Says whether a delivery may make its calls. A crash can bring back one whose failure has started an
 * undo. It can also leave a letter, a continuation or a second copy of the event beside that undo.
 */
export async function decideStart(
  { decisions }: Pick<Store, "decisions">,
  attempt: Attempt<DecodedEvent>,
): Promise<"call" | "yieldToUndo" | "alreadyEnded"> {
  const { message, isInDoubt } = attempt;
  const isUndoing =
    mayBeDecided(attempt) && (await decisions.outcomeOf(decisionIdOf(message))) === "undo";
  if (!(isInDoubt && racesItsRepeats(attempt))) return isUndoing ? "yieldToUndo" : "call";

  const winner = await decisions.decide(raceIdOf(message), isUndoing ? "undo" : "begun");
  if (winner === "ended") return "alreadyEnded";
  return winner === "undo" ? "yieldToUndo" : "call";
}

/**
 * Says whether a delivery may acknowledge, once it has stored a continuation, an undo or a dead letter.
 * A step that has succeeded need not ask, since it has made every call.
 */
export async function mayAcknowledge(
  { decisions, holds }: Pick<Store, "decisions" | "holds">,
  attempt: Attempt<DecodedEvent>,
): Promise<boolean> {
  if (attempt.isInDoubt || !racesItsRepeats(attempt)) return true;
  // A backup could copy `ended` without what was stored before it, and its restore would drop the event.
  if (holds.isHeldForBackup) return false;
  try {
    return (await decisions.decide(raceIdOf(attempt.message), "ended")) !== "begun";
  } catch (error) {
    if (isOutage(error)) return false;
    throw error;
  }
}

function mayBeDecided({ message, policy }: Attempt<DecodedEvent>): boolean {
  const { progress, isRedelivered, isOwn } = message;
  const routes = routesOf(policy.action);
  if (progress?.undoing) return false;
  if (progress?.undoable) return isRedelivered || routes.length > 0;
  return (isRedelivered || isOwn) && routes.some(({ undo }) => undo);
}

function racesItsRepeats({ message, policy: { action } }: Attempt<DecodedEvent>): boolean {
  if (action.kind === "route" || message.progress?.undoing) return false;
  return routesOf(action).some(({ undo }) => undo);
}

/** Two copies of an event share their key, but each has its own acknowledgement to race for. */
function raceIdOf({ ownKey, sequence }: DecodedEvent): string {
  return `repeat ${ownKey} ${sequence}`;
}
