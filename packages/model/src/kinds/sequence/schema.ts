import type { z } from "zod";
import { callFieldsWith, checkCall } from "../../manifest/schema/call.ts";
import { STRAY_DELIVERY_FIELDS } from "../../manifest/schema/delivery.ts";
import {
  checkDestination,
  destination,
  destinationFields,
} from "../../manifest/schema/destination.ts";
import {
  checkJson,
  ITEM_VARIABLES,
  RESULT_VARIABLES,
  UNDO_VARIABLES,
} from "../../manifest/schema/expressions.ts";
import { flowFields, partFields, parts } from "../../manifest/schema/flow.ts";
import { mapping, refuseAll, report } from "../../manifest/schema/mapping.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";
import { CALL_REFUSALS, checkUndoDestination, onFailure, taskFields } from "./task-schema.ts";

const fields = {
  ...partFields,
  ...destinationFields,
  subscriber: destination.optional().describe("Another place for ref and uri."),
  ...callFieldsWith(ITEM_VARIABLES),
  ...taskFields,
};

type WrittenStep = z.output<z.ZodObject<typeof fields>>;
type Context = z.core.ParsePayload;

const SORTS = ["delay", "until", "waitFor", "parallel", "forEach"] as const;
const CALL_FIELDS = ["ref", "uri", "subscriber", "CACerts", "request", "result", "undo"] as const;

function checkStep(written: WrittenStep, context: Context): void {
  const [sort, second] = SORTS.filter((each) => written[each] !== undefined);
  if (second) {
    return report(context, [second], `cannot stand beside "${sort}"; give each a step of its own`);
  }
  if (sort && written.name === undefined) {
    report(context, [], `needs a "name", by which a step with "${sort}" is known across edits`);
  }
  if (sort !== "forEach") checkWithoutItems(written, context);
  if (sort === undefined || sort === "forEach") checkCallStep(written, context);
  else refuseCallFields(written, sort, context);
}

function checkCallStep(written: WrittenStep, context: Context): void {
  if (written.subscriber === undefined) {
    checkDestination(written, context);
  } else if (written.ref !== undefined || written.uri !== undefined) {
    report(context, ["subscriber"], `cannot stand beside the step's own "ref" or "uri"; keep one`);
  } else if (written.CACerts !== undefined) {
    report(context, ["CACerts"], 'belongs under "subscriber", beside its "ref" or "uri"');
  }
  checkCall(written, written.subscriber ?? written, context);
  checkUndoDestination(written.undo, written.subscriber ?? written, context);
}

function refuseCallFields(written: WrittenStep, sort: string, context: Context): void {
  for (const field of CALL_FIELDS.filter((each) => written[each] !== undefined)) {
    if (field === "result" && sort === "waitFor") continue;
    const advice =
      sort === "parallel"
        ? "put it on one of the calls"
        : field === "undo"
          ? "a wait leaves nothing to undo"
          : "a step that waits makes no call, so give the call a step of its own";
    report(context, [field], `cannot stand beside "${sort}"; ${advice}`);
  }
}

/** The fields' own checks allow `$item` and `$index`, since they cannot see `forEach`. */
function checkWithoutItems(written: WrittenStep, context: Context): void {
  const { request, result, undo, parallel = [], concurrency } = written;
  if (concurrency !== undefined) {
    report(context, ["concurrency"], STRAY_DELIVERY_FIELDS.concurrency);
  }
  checkJson(request, ["request"], context, []);
  checkJson(result, ["result"], context, RESULT_VARIABLES);
  checkJson(undo?.request, ["undo", "request"], context, UNDO_VARIABLES);
  for (const [index, call] of parallel.entries()) {
    checkJson(call.undo?.request, ["parallel", index, "undo", "request"], context, UNDO_VARIABLES);
  }
}

const STEP_REFUSALS = {
  ...CALL_REFUSALS,
  ...refuseAll(["wait", "sleep"], 'is not a field; write "delay", "until" or "waitFor"'),
  ...refuseAll(
    ["broker", "key", "eventKey", "onTimeout"],
    'is not a field here; put it under "waitFor"',
  ),
  timeout: 'is not a field here; put timeout under "delivery", or for a wait under "waitFor"',
  branches: 'is not a field of a step; for calls that are made at once, write "parallel"',
};

const step = mapping(fields, STEP_REFUSALS).superRefine(checkStep);

export const sequenceSpec = mapping(
  {
    steps: parts(step).describe("Each gets the reply of the one before."),
    ...flowFields,
    onFailure: onFailure
      .optional()
      .describe("With undo, a failure for good undoes the finished calls. hold by default."),
  },
  SPEC_REFUSALS,
);

export type WrittenSequence = z.output<typeof sequenceSpec>;
