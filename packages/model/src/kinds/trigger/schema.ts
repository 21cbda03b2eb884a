import type { z } from "zod";
import { callFields, checkCall, STRAY_REQUEST_FIELDS } from "../../manifest/schema/call.ts";
import { triggerDelivery } from "../../manifest/schema/delivery.ts";
import { destination } from "../../manifest/schema/destination.ts";
import { mapping } from "../../manifest/schema/mapping.ts";
import { resourceName } from "../../manifest/schema/names.ts";
import { TRIGGER_SPEC_REFUSALS } from "../../manifest/schema/spec.ts";
import { attributeFilter, filters } from "./filter-schema.ts";

export const triggerSpec = mapping(
  {
    broker: resourceName.describe("The Broker, in this namespace, whose events it filters."),
    filter: attributeFilter.optional().describe("The attributes that an event must have."),
    filters: filters.optional().describe("All must hold. They take the place of filter."),
    subscriber: destination.describe("Receives each event that matches."),
    request: callFields.request,
    delivery: triggerDelivery.optional().describe("Retries, timeout and dead-letter sink."),
  },
  {
    ...TRIGGER_SPEC_REFUSALS,
    ...STRAY_REQUEST_FIELDS,
    when: "is not a field of a Trigger; write filters: [{ jsonata: EXPRESSION }]",
    result:
      "is not a field of a Trigger, whose event goes no further; subscribe a Sequence instead",
    brokerRef: 'is not supported; write "broker: NAME", for a Broker in this namespace',
    reply: "is not a field of a Trigger, whose replies go back into its Broker",
  },
).superRefine((written, context) => checkCall(written, written.subscriber, context));

export type WrittenTrigger = z.output<typeof triggerSpec>;
