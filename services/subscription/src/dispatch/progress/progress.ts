/** Pure changes to a run's progress. */

import type { UndoPlan } from "@millrace/model";
import { type RunProgress, tokenOf, type Undoable } from "@millrace/store";
import type { DecodedEvent } from "../decode.ts";
import type { Response } from "../transport/call.ts";
import { bodyAsJson } from "../transport/response-body.ts";

/** One item of a `forEach`. */
export interface Item {
  readonly index: number;
  readonly json: string;
}

/** Whether an undo reads a variable. What it does not read need not travel with the event. */
export function reads(plan: UndoPlan | undefined, variable: "$result" | "$item"): boolean {
  return plan !== undefined && JSON.stringify(plan.request).includes(variable);
}

export function undoableOf(plan: UndoPlan, key: string, response: Response, item?: Item): Undoable {
  const body = reads(plan, "$result") ? bodyAsJson(response) : undefined;
  return {
    plan: plan.name,
    key,
    index: item?.index,
    item: reads(plan, "$item") ? item?.json : undefined,
    result: body?.kind === "json" ? body.json : undefined,
  };
}

/** A call that is made again under its key, as by a replay, is still undone only once. */
export function withUndoable(
  progress: RunProgress | undefined,
  plan: UndoPlan,
  undoable: Undoable,
): RunProgress {
  const earlier = progress?.undoable?.filter(({ key }) => key !== undoable.key) ?? [];
  return {
    ...progress,
    plans: { ...progress?.plans, [plan.name]: plan },
    undoable: [...earlier, undoable],
  };
}

/** The part that the next step gets. Undefined if there is none. */
export function forNextStep(
  progress: RunProgress | undefined,
  needsRunStart: boolean,
): RunProgress | undefined {
  const { plans, undoable } = progress ?? {};
  const startedAtMs = needsRunStart ? progress?.startedAtMs : undefined;
  return (undoable ?? startedAtMs) === undefined ? undefined : { startedAtMs, plans, undoable };
}

/** The calls that the message's own step has finished, as their keys show. */
export function ownUndoable(
  { idempotencyKey }: DecodedEvent,
  progress: RunProgress | undefined,
): Undoable[] {
  return progress?.undoable?.filter(({ key }) => key.startsWith(idempotencyKey)) ?? [];
}

/**
 * Ends the id of a message that keeps a step's progress. Two deliveries of one event can finish
 * different calls. If the second's message were dropped as a repeat, its calls would never be undone.
 */
export function idSuffixOf(message: DecodedEvent, progress: RunProgress | undefined): string {
  const keys = ownUndoable(message, progress).map(({ key }) => key);
  return keys.length === 0 ? "" : `-${tokenOf(keys.toSorted().join())}`;
}

/** Names the decision between going on from this step and undoing. Replays share it. */
export function decisionIdOf({ progress, idempotencyKey }: DecodedEvent): string {
  return progress?.decisionId ?? idempotencyKey;
}
