/** What the handlers of steps with no subscriber share. */

import type { CloudEvent } from "@millrace/events";
import { type Evaluation, eventInput, type Program } from "@millrace/expressions";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import type { Attempt } from "./handler.ts";

export function evaluateFor<Result>(
  { evaluator }: Pick<DispatchContext, "evaluator">,
  { policy, isPermitted }: Attempt<DecodedEvent>,
  program: Program<Result>,
  event: CloudEvent,
): Promise<Evaluation<Result>> {
  const scope = { root: eventInput(event) };
  return evaluator.evaluate(program, { owner: policy.revision.uid, scope, isWanted: isPermitted });
}

/** Stands in a dead letter where the subscriber's address would: `millrace:sequence/orders/later`. */
export function stepAddressOf({ policy }: Attempt<DecodedEvent>): string {
  return `millrace:${policy.flow}/${policy.step}`;
}
