import { STRAY_DELIVERY_FIELDS } from "./delivery.ts";
import type { Refusals } from "./mapping.ts";

/** Fields that are refused with the same advice in the specs of several kinds. */
export const SPEC_REFUSALS: Refusals = {
  ...STRAY_DELIVERY_FIELDS,
  generation: "is retired; remove it",
};
