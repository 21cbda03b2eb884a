import type { z } from "zod";
import { callFields, checkCall, STRAY_REQUEST_FIELDS } from "../../manifest/schema/call.ts";
import { STRAY_DELIVERY_FIELDS } from "../../manifest/schema/delivery.ts";
import { destination, ENDPOINT_FIELDS, reply } from "../../manifest/schema/destination.ts";
import { flowFields, partFields, parts } from "../../manifest/schema/flow.ts";
import { mapping, refuseAll, retired } from "../../manifest/schema/mapping.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";

const SEQUENCE_ONLY = refuseAll(
  ["delay", "until", "waitFor", "parallel", "forEach", "undo", "onFailure"],
  'is only for a Sequence, which a branch can name as its "subscriber"',
);

const branch = mapping(
  {
    ...partFields,
    filter: destination.optional().describe("Lets an event through by answering with it."),
    subscriber: destination.describe("Receives the events that pass the filter."),
    ...callFields,
    reply: reply.optional().describe("Takes the place of the Parallel's reply."),
  },
  {
    ...STRAY_DELIVERY_FIELDS,
    ...STRAY_REQUEST_FIELDS,
    ...ENDPOINT_FIELDS,
    ...SEQUENCE_ONLY,
    ...refuseAll(["ref", "uri"], 'belongs under "subscriber"'),
  },
).superRefine((written, context) => checkCall(written, written.subscriber, context));

export const parallelSpec = mapping(
  { branches: parts(branch).describe("Each gets every event."), ...flowFields },
  { ...SPEC_REFUSALS, ...SEQUENCE_ONLY, cases: retired('"branches"') },
);

export type WrittenParallel = z.output<typeof parallelSpec>;
