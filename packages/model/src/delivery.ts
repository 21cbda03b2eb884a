import { parseDuration } from "./duration.ts";
import type { Route } from "./policy.ts";
import type { DeliverySpec, Destination, Resource } from "./resource.ts";

/** A policy with every default filled in. */
export type Delivery = Required<Omit<DeliverySpec, "deadLetterSink">> & {
  readonly deadLetterSink?: Destination;
};

export type DeliveryOrigin =
  "step" | "flow" | "channelTemplate" | "subscription" | "channel" | "default";

export interface DeliveryLayer {
  readonly origin: DeliveryOrigin;
  readonly delivery: DeliverySpec | undefined;
}

const DEFAULTS: Delivery = {
  retry: 0,
  backoffPolicy: "exponential",
  backoffDelay: "PT0.2S",
  backoffMax: "PT5M",
  timeout: "PT5M",
  retryAfterMax: "PT5M",
  format: "binary",
};

/** Each field comes from the first layer that sets it. */
export function mergeLayers(layers: readonly DeliveryLayer[]): DeliverySpec {
  return layers.reduceRight<DeliverySpec>((below, { delivery }) => ({ ...below, ...delivery }), {});
}

export function originOf(
  layers: readonly DeliveryLayer[],
  field: keyof DeliverySpec,
): DeliveryOrigin {
  return layers.find(({ delivery }) => delivery?.[field] !== undefined)?.origin ?? "default";
}

export function channelDelivery({ spec }: Resource<"Channel">): DeliverySpec {
  return { ...spec.channelTemplate?.spec?.delivery, ...spec.delivery };
}

/**
 * As in Knative, the Channel's sink is inherited by any Subscription that has none, but its other
 * fields only by one that has no `delivery` at all.
 */
export function subscriptionLayers(
  { spec }: Resource<"Subscription">,
  channel: Resource<"Channel"> | undefined,
): DeliveryLayer[] {
  const { deadLetterSink, ...others } = channel ? channelDelivery(channel) : {};
  return [
    { origin: "subscription", delivery: spec.delivery },
    { origin: "channel", delivery: spec.delivery ? undefined : others },
    { origin: "channel", delivery: deadLetterSink && { deadLetterSink } },
  ];
}

export function withDefaults(spec: DeliverySpec): Delivery {
  const delivery = { ...DEFAULTS, ...spec };
  // The default cap must not shorten a first wait that the user asked for.
  const startsAboveCap = milliseconds(delivery.backoffDelay) > milliseconds(delivery.backoffMax);
  if (spec.backoffMax === undefined && startsAboveCap) {
    return { ...delivery, backoffMax: delivery.backoffDelay };
  }
  return delivery;
}

/** The part of a route that needs no reference resolved. */
export function timingOf(
  delivery: Delivery,
): Omit<Route, "kind" | "subscriber" | "reply" | "deadLetterSink"> {
  return {
    retry: delivery.retry,
    backoffPolicy: delivery.backoffPolicy,
    backoffDelayMs: milliseconds(delivery.backoffDelay),
    backoffMaxMs: milliseconds(delivery.backoffMax),
    retryAfterMaxMs: milliseconds(delivery.retryAfterMax),
    timeoutMs: milliseconds(delivery.timeout),
    format: delivery.format,
  };
}

function milliseconds(duration: string): number {
  const ms = parseDuration(duration);
  if (ms === undefined) throw new Error(`the stored duration "${duration}" is invalid`);
  return ms;
}
