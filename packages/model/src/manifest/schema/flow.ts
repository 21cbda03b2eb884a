import { z } from "zod";
import { quote } from "../diagnostics/wording.ts";
import { channelTemplate, SPEC_REFUSALS } from "../../kinds/channel/schema.ts";
import { delivery, STRAY_DELIVERY_FIELDS } from "./delivery.ts";
import {
  checkDestination,
  DESTINATION_REFUSALS,
  destination,
  destinationFields,
  ENDPOINT_FIELDS,
  reply,
} from "./destination.ts";
import { mapping, refuseAll, report, retired } from "./mapping.ts";
import { partName } from "./names.ts";

const partFields = {
  name: partName.optional().describe("Shown in place of its position."),
  delivery: delivery.optional().describe("Overrides the flow's, field by field."),
};

const step = mapping(
  {
    ...partFields,
    ...destinationFields,
    subscriber: destination.optional().describe("Another place for ref and uri."),
  },
  { ...DESTINATION_REFUSALS, ...STRAY_DELIVERY_FIELDS },
).superRefine((written, context) => {
  if (written.subscriber === undefined) {
    checkDestination(written, context);
  } else if (written.ref !== undefined || written.uri !== undefined) {
    report(context, ["subscriber"], `cannot stand beside the step's own "ref" or "uri"; keep one`);
  } else if (written.CACerts !== undefined) {
    report(context, ["CACerts"], 'belongs under "subscriber", beside its "ref" or "uri"');
  }
});

const branch = mapping(
  {
    ...partFields,
    filter: destination.optional().describe("Lets an event through by answering with it."),
    subscriber: destination.describe("Receives the events that pass the filter."),
    reply: reply.optional().describe("Takes the place of the Parallel's reply."),
  },
  {
    ...STRAY_DELIVERY_FIELDS,
    ...ENDPOINT_FIELDS,
    ...refuseAll(["ref", "uri"], 'belongs under "subscriber"'),
  },
);

function parts<Part extends z.ZodType<{ name?: string }>>(part: Part): z.ZodArray<Part> {
  return z
    .array(part)
    .min(1)
    .superRefine((list, context) => {
      const positions = new Map<string, number>();
      for (const [position, { name }] of list.entries()) {
        if (name === undefined) continue;
        const first = positions.get(name);
        if (first === undefined) positions.set(name, position);
        else report(context, [position, "name"], `${quote(name)} is taken by item [${first}]`);
      }
    });
}

const flowFields = {
  channelTemplate: channelTemplate.optional().describe("For the Channels that the flow makes."),
  reply: reply.optional().describe("Receives the events that come out of the flow."),
  delivery: delivery.optional().describe("The default for every step or branch."),
};

export const sequenceSpec = mapping(
  { steps: parts(step).describe("Each gets the reply of the one before."), ...flowFields },
  SPEC_REFUSALS,
);

export const parallelSpec = mapping(
  { branches: parts(branch).describe("Each gets every event."), ...flowFields },
  { ...SPEC_REFUSALS, cases: retired('"branches"') },
);

export type WrittenFlow = z.output<z.ZodObject<typeof flowFields>>;
export type WrittenSequence = z.output<typeof sequenceSpec>;
export type WrittenParallel = z.output<typeof parallelSpec>;
