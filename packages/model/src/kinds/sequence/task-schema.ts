/** The fields with which a step waits, fans out or is undone. */

import { z } from "zod";
import { ITEMS_MAX, PARALLEL_CALLS_MAX } from "../../policy/task.ts";
import { KIB } from "../../settings.ts";
import { describeValue, quote } from "../../manifest/diagnostics/wording.ts";
import { PARALLEL_BYTES } from "../../manifest/limits.ts";
import {
  callFields,
  checkCall,
  describeIfNotHttp,
  requestWith,
  STRAY_REQUEST_FIELDS,
} from "../../manifest/schema/call.ts";
import { delivery, STRAY_DELIVERY_FIELDS, wholeNumber } from "../../manifest/schema/delivery.ts";
import {
  checkDestination,
  DESTINATION_REFUSALS,
  destinationFields,
  type WrittenDestination,
} from "../../manifest/schema/destination.ts";
import { expression, ITEM_VARIABLES, UNDO_VARIABLES } from "../../manifest/schema/expressions.ts";
import { parts } from "../../manifest/schema/flow.ts";
import { mapping, refuseAll, report } from "../../manifest/schema/mapping.ts";
import { partName } from "../../manifest/schema/names.ts";
import { withAdvice } from "./advice.ts";
import { waitFields } from "./wait-schema.ts";

export const CALL_REFUSALS = {
  ...DESTINATION_REFUSALS,
  ...STRAY_DELIVERY_FIELDS,
  ...STRAY_REQUEST_FIELDS,
  ...refuseAll(["compensate", "compensation", "rollback"], 'is not a field; write "undo"'),
  steps: 'cannot be inside a step; to fan out into several steps, "ref" another Sequence',
};

export const onFailure = z.enum(["hold", "undo"]);

/** `$item` is refused afterwards, once it is known whether the step has `forEach`. */
const undo = mapping(
  {
    ...destinationFields,
    request: requestWith([...UNDO_VARIABLES, ...ITEM_VARIABLES]).describe(
      "The request that undoes the call. $result is the body of the call's response.",
    ),
    delivery: delivery.optional().describe("Overrides the call's retries and timeout."),
  },
  {
    ...CALL_REFUSALS,
    ...refuseAll(["name", "when", "result"], 'is not a field of an "undo"; its call can have one'),
  },
  {
    error: ({ input }) =>
      `must be a mapping, not ${describeValue(input)}; write { request: { path: PATH } }`,
  },
)
  .superRefine((written, context) => {
    if ((written.ref ?? written.uri) === undefined) return;
    if (written.ref === undefined && written.uri?.startsWith("/")) {
      return report(context, ["uri"], 'is only a path; put it under "request", as "path"');
    }
    checkDestination(written, context);
    checkCall(written, written, context);
  })
  .optional()
  .describe("Reverses the call, if the run later fails for good.");

/** An undo with no destination of its own goes to its call's, which must then speak HTTP. */
export function checkUndoDestination(
  written: WrittenDestination | undefined,
  call: WrittenDestination,
  context: z.core.ParsePayload,
): void {
  if (written === undefined || (written.ref ?? written.uri) !== undefined) return;
  const other = describeIfNotHttp(call);
  if (other === undefined) return;
  report(context, ["undo"], `needs its own "ref" or "uri", since no request can go to ${other}`);
}

const parallelCall = mapping(
  {
    name: partName.describe("Names the call in history and in dead letters."),
    ...destinationFields,
    ...callFields,
    undo,
    delivery: delivery.optional().describe("Overrides the step's, field by field."),
  },
  {
    ...CALL_REFUSALS,
    ...refuseAll(
      ["delay", "until", "waitFor", "parallel", "forEach"],
      'cannot be inside "parallel", which takes only calls; make it a step of its own',
    ),
    onFailure: 'belongs on the step, beside "parallel"',
    subscriber: 'is not a field here; write "ref" or "uri" directly in the call',
  },
).superRefine((written, context) => {
  checkDestination(written, context);
  checkCall(written, written, context);
  checkUndoDestination(written.undo, written, context);
});

const parallel = parts(parallelCall)
  .max(
    PARALLEL_CALLS_MAX,
    `has more than the limit of ${PARALLEL_CALLS_MAX} calls; split it into steps`,
  )
  .superRefine((calls, context) => {
    if (new TextEncoder().encode(JSON.stringify(calls)).length > PARALLEL_BYTES) {
      report(context, [], `is over the limit of ${PARALLEL_BYTES / KIB} KiB; split it into steps`);
    }
    const owners = new Map<string, string>();
    for (const [index, { name, result = {} }] of calls.entries()) {
      for (const member of typeof result === "string" ? [result] : Object.keys(result)) {
        const owner = owners.get(member) ?? name;
        owners.set(member, owner);
        if (owner === name) continue;
        const problem = `sets ${quote(member)}, as the call "${owner}" does; give each its own name`;
        report(context, [index, "result"], problem);
      }
    }
  });

const forEach = withAdvice(expression, (written) => {
  // JSONata would read a loop's head as a test, whose value is a list of one `false`.
  const isLoop = typeof written === "string" && /^\$?\w+ (?:in|of) [\w.]+$/.test(written);
  if (!isLoop && typeof written !== "object") return undefined;
  return "must be an expression that gives a list, such as data.items; each item is then $item";
});

export const taskFields = {
  ...waitFields,
  parallel: parallel.optional().describe("Calls that are made at once."),
  forEach: forEach.optional().describe("Makes the call for each item of this list."),
  concurrency: wholeNumber(1, ITEMS_MAX).optional().describe("Items at once. 8 by default."),
  undo,
  onFailure: onFailure.optional().describe("Overrides the flow's, for a failure of this step."),
};
