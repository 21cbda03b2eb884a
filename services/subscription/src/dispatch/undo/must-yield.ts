import { routesOf } from "@millrace/model";
import type { Store } from "@millrace/store";
import type { DecodedEvent } from "../decode.ts";
import type { Attempt } from "../handlers/handler.ts";
import { decisionIdOf } from "../progress/progress.ts";

/**
 * A crash can bring back a delivery whose failure has started an undo. It can also leave a letter, a
 * continuation or a second copy of the event beside that undo. None of those may begin to call anybody.
 *
 * A repeat of a `parallel` or a `forEach` may begin just before the undo is decided, and make calls that
 * the undo does not list. So it first records that it has begun. If it crashes too, the next delivery
 * finds that record, and makes the calls again under their keys, to learn what is left to undo.
 */
export async function mustYieldToUndo(
  decisions: Store["decisions"],
  attempt: Attempt<DecodedEvent>,
): Promise<boolean> {
  if (!mayBeDecided(attempt)) return false;
  const { message } = attempt;
  const isDecided = (await decisions.outcomeOf(decisionIdOf(message))) === "undo";
  if (!mayOutrunUndo(attempt)) return isDecided;

  const repeatId = `repeat ${message.ownKey}`;
  if (isDecided) return (await decisions.outcomeOf(repeatId)) === undefined;
  await decisions.decide(repeatId, "begun");
  return false;
}

function mayBeDecided({ message, policy }: Attempt<DecodedEvent>): boolean {
  const { progress, isRedelivered, isOwn } = message;
  const routes = routesOf(policy.action);
  if (progress?.undoing) return false;
  if (progress?.undoable) return isRedelivered || routes.length > 0;
  return (isRedelivered || isOwn) && routes.some(({ undo }) => undo);
}

function mayOutrunUndo({ isInDoubt, policy: { action } }: Attempt<DecodedEvent>): boolean {
  return isInDoubt && action.kind !== "route" && routesOf(action).some(({ undo }) => undo);
}
