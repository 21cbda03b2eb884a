import type { ChannelKind } from "../kinds/roles.ts";
import { traitsOf } from "../kinds/table.ts";
import type { AnyChannel, AnySubscription, Manifest } from "../resource/resource.ts";
import { parseDuration } from "../text/duration.ts";
import { retriesWithin, RETRY_MAX } from "./backoff.ts";
import type { Conduct, RetryPolicy } from "./policy.ts";
import type { DeliveryOrigin, DeliverySpec } from "./spec.ts";

type Unsettable =
  "retry" | "retryFor" | "deadLetterSink" | "concurrency" | "rateLimit" | "statuses" | "maxBacklog";

/** A policy with every default filled in. It has `retry`, `retryFor` or both. */
export type Delivery = Required<Omit<DeliverySpec, Unsettable>> & Pick<DeliverySpec, Unsettable>;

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
  onNoReply: "stop",
  ordered: false,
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

export function channelDelivery({ kind, spec }: Manifest<ChannelKind>): DeliverySpec {
  return traitsOf(kind).delivery(spec);
}

/**
 * As in Knative, the Channel's sink is inherited by any Subscription that has none, but its other
 * fields only by one that has no `delivery` at all.
 */
export function subscriptionLayers(
  { kind, spec }: AnySubscription,
  channel: AnyChannel | undefined,
): DeliveryLayer[] {
  const { deadLetterSink, ...others } = channel ? channelDelivery(channel) : {};
  const traits = traitsOf(kind);
  const origin = traitsOf(traits.channelKind).deliveryOrigin;
  return [
    { origin: traits.deliveryOrigin, delivery: spec.delivery },
    { origin, delivery: spec.delivery ? undefined : others },
    { origin, delivery: deadLetterSink && { deadLetterSink } },
  ];
}

/** Whether the subscription sets `ordered`, or inherits it from its channel. */
export function isOrdered(subscription: AnySubscription, channel: AnyChannel): boolean {
  return mergeLayers(subscriptionLayers(subscription, channel)).ordered === true;
}

export function withDefaults(spec: DeliverySpec): Delivery {
  const delivery = { ...DEFAULTS, ...spec };
  // The default cap must not shorten a first wait that the user asked for.
  const startsAboveCap = milliseconds(delivery.backoffDelay) > milliseconds(delivery.backoffMax);
  if (spec.backoffMax === undefined && startsAboveCap) delivery.backoffMax = delivery.backoffDelay;
  if (spec.retryFor === undefined || spec.retry !== undefined) return delivery;

  // Waits of zero never add up to anything, and the calls would go on for ever.
  for (const field of ["backoffDelay", "backoffMax"] as const) {
    if (milliseconds(delivery[field]) === 0) delivery[field] = DEFAULTS[field];
  }
  return { ...delivery, retry: undefined };
}

/** `retryFor` becomes a count of retries, so that a pause or a backlog uses none of it. */
export function retryPolicyOf(delivery: Delivery): RetryPolicy {
  const policy = {
    retry: delivery.retry ?? RETRY_MAX,
    backoffPolicy: delivery.backoffPolicy,
    backoffDelayMs: milliseconds(delivery.backoffDelay),
    backoffMaxMs: milliseconds(delivery.backoffMax),
    retryAfterMaxMs: milliseconds(delivery.retryAfterMax),
  };
  if (delivery.retryFor === undefined) return policy;
  return { ...policy, retry: retriesWithin(policy, milliseconds(delivery.retryFor)) };
}

/** The part of a route that needs no reference resolved. */
export function conductOf(delivery: Delivery): Omit<Conduct, "reply" | "deadLetterSink"> {
  const { timeout, format, onNoReply, statuses, concurrency, rateLimit, ordered } = delivery;
  return {
    ...retryPolicyOf(delivery),
    timeoutMs: milliseconds(timeout),
    format,
    onNoReply,
    statuses,
    concurrency,
    rateLimit,
    ordered,
  };
}

function milliseconds(duration: string): number {
  const ms = parseDuration(duration);
  if (ms === undefined) throw new Error(`the stored duration "${duration}" is invalid`);
  return ms;
}
