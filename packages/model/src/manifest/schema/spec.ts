import { STRAY_DELIVERY_FIELDS } from "./delivery.ts";
import type { Refusals } from "./mapping.ts";

/** Fields that are refused with the same advice in the specs of several kinds. */
export const SPEC_REFUSALS: Refusals = {
  ...STRAY_DELIVERY_FIELDS,
  generation: "is retired; remove it",
};

/** For a Trigger and a Broker, whose `delivery` has one more field. */
export const TRIGGER_SPEC_REFUSALS: Refusals = {
  ...SPEC_REFUSALS,
  maxBacklog: 'is not a field here; put maxBacklog under "delivery"',
};
