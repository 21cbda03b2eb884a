import type { z } from "zod";
import { callFields, checkCall, STRAY_REQUEST_FIELDS } from "../../manifest/schema/call.ts";
import { STRAY_DELIVERY_FIELDS } from "../../manifest/schema/delivery.ts";
import {
  checkDestination,
  destination,
  DESTINATION_REFUSALS,
  destinationFields,
} from "../../manifest/schema/destination.ts";
import { flowFields, partFields, parts } from "../../manifest/schema/flow.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";

const step = mapping(
  {
    ...partFields,
    ...destinationFields,
    subscriber: destination.optional().describe("Another place for ref and uri."),
    ...callFields,
  },
  { ...DESTINATION_REFUSALS, ...STRAY_DELIVERY_FIELDS, ...STRAY_REQUEST_FIELDS },
).superRefine((written, context) => {
  if (written.subscriber === undefined) {
    checkDestination(written, context);
  } else if (written.ref !== undefined || written.uri !== undefined) {
    report(context, ["subscriber"], `cannot stand beside the step's own "ref" or "uri"; keep one`);
  } else if (written.CACerts !== undefined) {
    report(context, ["CACerts"], 'belongs under "subscriber", beside its "ref" or "uri"');
  }
  checkCall(written, written.subscriber ?? written, context);
});

export const sequenceSpec = mapping(
  { steps: parts(step).describe("Each gets the reply of the one before."), ...flowFields },
  SPEC_REFUSALS,
);

export type WrittenSequence = z.output<typeof sequenceSpec>;
