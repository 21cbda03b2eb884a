/**
 * Keeps the repeats of a delivery from making calls that no undo will know of. A repeat is an attempt
 * that is in doubt, because an earlier one may be unfinished. An ordinary retry is no repeat.
 *
 * A `parallel` or a `forEach` starts no further call after a refusal. Its repeat makes every call, to
 * learn which have finished, and so it can make some that the first delivery never reached. If the
 * repeat then crashes, only another repeat can find those calls, and the event must still be there for
 * it. So the deliveries of one message race for a decision, which has three outcomes:
 *
 * - `begun`: a repeat has begun its calls. From now on, only a repeat may end the event.
 * - `ended`: the first delivery has stored what it knows, and is about to acknowledge.
 * - `yielded`: a repeat has found the step decided for an undo, and makes no call.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { routesOf } from "@millrace/model";
import { isOutage, type Store } from "@millrace/store";
import type { DecodedEvent } from "../decode.ts";
import type { Attempt } from "../handlers/handler.ts";
import { decisionIdOf } from "../progress/progress.ts";

type RaceStore = Pick<Store, "decisions" | "resources">;

const OUTAGE_WAIT_MS = 250;

/**
 * Says whether a delivery may make its calls. A crash can bring back one whose failure has started an
 * undo. It can also leave a letter, a continuation or a second copy of the event beside that undo.
 */
export async function decideStart(
  store: RaceStore,
  attempt: Attempt<DecodedEvent>,
): Promise<"call" | "yieldToUndo" | "alreadyEnded"> {
  const { message, isInDoubt } = attempt;
  const isUndoing =
    mayBeDecided(attempt) && (await store.decisions.outcomeOf(decisionIdOf(message))) === "undo";
  if (!(isInDoubt && racesItsRepeats(attempt))) return isUndoing ? "yieldToUndo" : "call";

  const winner = await race(store, message, isUndoing ? "yielded" : "begun");
  if (winner === "ended") return "alreadyEnded";
  return winner === "yielded" ? "yieldToUndo" : "call";
}

/**
 * For a delivery that has stored all that it must, and may have left calls unmade. Resolves to whether
 * it may acknowledge. It waits out an outage, since giving up would cause a needless repeat.
 */
export async function claimEnd(store: RaceStore, attempt: Attempt<DecodedEvent>): Promise<boolean> {
  if (attempt.isInDoubt || !racesItsRepeats(attempt)) return true;
  for (;;) {
    try {
      return (await race(store, attempt.message, "ended")) !== "begun";
    } catch (error) {
      if (!isOutage(error)) throw error;
    }
    if (attempt.isOutdated()) return false;
    await sleep(OUTAGE_WAIT_MS);
  }
}

/**
 * `ended` lets a repeat acknowledge with no call, so it must never apply to any other message. Two
 * copies of an event share their key, and a server that has lost writes reuses their sequences. A
 * backup can hold `ended` without what was stored just before it, so a restore begins each race anew.
 */
function race(
  { decisions, resources }: RaceStore,
  { ownKey, sequence, storedAtMs }: DecodedEvent,
  proposal: "begun" | "ended" | "yielded",
): Promise<string> {
  const id = `repeat ${ownKey} ${sequence} ${storedAtMs} ${resources.restoredAtMs}`;
  return decisions.decide(id, proposal);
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
