import { type CallSpec, callOf } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { Step } from "./spec.ts";

/** Sends the event to a destination. The reply goes on to the next step. */
interface CallStep {
  readonly kind: "call";
  readonly name: string | undefined;
  readonly delivery: DeliverySpec | undefined;
  readonly destination: Destination;
  readonly call: CallSpec;
}

/** A step with its sort spelled out. This form is never stored or shown. */
export type TaggedStep = CallStep;

/**
 * A stored step has no tag, because Knative's manifests have none. This is the one place that
 * tells a step's sort from its fields.
 */
export function tagStep({
  name,
  delivery,
  when,
  request,
  result,
  ...destination
}: Step): TaggedStep {
  return { kind: "call", name, delivery, destination, call: callOf({ when, request, result }) };
}
