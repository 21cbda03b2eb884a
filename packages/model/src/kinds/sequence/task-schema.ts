/** The fields with which a step waits, fans out or is undone. */

import { z } from "zod";
import { ITEMS_MAX, PARALLEL_CALLS_MAX } from "../../policy/task.ts";
import { KIB } from "../../settings.ts";
import { parseDuration } from "../../text/duration.ts";
import { PARALLEL_BYTES } from "../../manifest/limits.ts";
import {
  callFields,
  checkCall,
  requestWith,
  STRAY_REQUEST_FIELDS,
} from "../../manifest/schema/call.ts";
import {
  delivery,
  duration,
  STRAY_DELIVERY_FIELDS,
  wholeNumber,
} from "../../manifest/schema/delivery.ts";
import {
  checkDestination,
  DESTINATION_REFUSALS,
  destinationFields,
} from "../../manifest/schema/destination.ts";
import { expression, ITEM_VARIABLES, UNDO_VARIABLES } from "../../manifest/schema/expressions.ts";
import { parts } from "../../manifest/schema/flow.ts";
import { mapping, refuseAll, report } from "../../manifest/schema/mapping.ts";
import { partName, resourceName } from "../../manifest/schema/names.ts";
import { filters } from "../trigger/filter-schema.ts";

export const CALL_REFUSALS = {
  ...DESTINATION_REFUSALS,
  ...STRAY_DELIVERY_FIELDS,
  ...STRAY_REQUEST_FIELDS,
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
  CALL_REFUSALS,
)
  .superRefine((written, context) => {
    if ((written.ref ?? written.uri) === undefined) return;
    checkDestination(written, context);
    checkCall(written, written, context);
  })
  .optional()
  .describe("Reverses the call, if the run later fails for good.");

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
  },
).superRefine((written, context) => {
  checkDestination(written, context);
  checkCall(written, written, context);
});

const parallel = parts(parallelCall)
  .max(PARALLEL_CALLS_MAX)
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
        report(context, [index, "result"], `sets data.${member}, as the call "${owner}" does`);
      }
    }
  });

const waitFor = mapping(
  {
    broker: resourceName.describe("The Broker, in this namespace, that the event comes through."),
    type: z.string().min(1).optional().describe("The type of the awaited event."),
    filters: filters.min(1).optional().describe("A Trigger's filters, which must all hold."),
    key: expression.describe("An expression on the event that waits, such as data.order."),
    eventKey: expression.optional().describe("The same on the awaited event. key by default."),
    timeout: duration.optional().describe("How long to wait at most. It is required."),
    onTimeout: z.enum(["fail", "continue"]).optional().describe("fail by default."),
  },
  refuseAll(["result", "when"], 'belongs beside "waitFor", and not inside it'),
)
  .superRefine(({ type, filters: given, timeout }, context) => {
    if ((type ?? given) === undefined) report(context, [], 'needs a "type" or "filters"');
    if (timeout === undefined) {
      report(context, [], 'needs a "timeout", such as 48h, so that no run waits for ever');
    } else if (parseDuration(timeout) === 0) report(context, ["timeout"], "must be above zero");
  })
  .meta({ required: ["broker", "key", "timeout"] });

export const taskFields = {
  delay: duration.optional().describe("Holds each event this long."),
  until: expression.optional().describe("Holds each event until this RFC 3339 time."),
  waitFor: waitFor.optional().describe("Holds each event until another comes through a Broker."),
  parallel: parallel.optional().describe("Calls that are made at once."),
  forEach: expression.optional().describe("Makes the call for each item of this list."),
  concurrency: wholeNumber(1, ITEMS_MAX).optional().describe("Items at once. 8 by default."),
  undo,
  onFailure: onFailure.optional().describe("Overrides the flow's, for a failure of this step."),
};
