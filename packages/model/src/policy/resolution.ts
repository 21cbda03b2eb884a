import type { SubscriptionKind } from "../kinds/roles.ts";
import { traitsOf } from "../kinds/table.ts";
import { type Catalog, perEdition, sameName } from "../resource/catalog.ts";
import { equalJson } from "../resource/equal.ts";
import { type AnyChannel, type AnySubscription, nameOf } from "../resource/resource.ts";
import { channelOf, replyDestinationOf } from "../resource/subscription.ts";
import type { StatusRecord } from "../status/record.ts";
import type { Input } from "../status/status.ts";
import { prefixed, type Suggestion } from "../text/explanation.ts";
import { type CallSpec, callOf } from "./call.ts";
import {
  conductOf,
  type Delivery,
  mergeLayers,
  subscriptionLayers,
  withDefaults,
} from "./delivery.ts";
import { inputOf, inputsOf, type Lookup, resolveDestination, resolveSink } from "./destination.ts";
import { type Hold, type Route, type Target, uriOf } from "./policy.ts";
import type { Destination } from "./spec.ts";

/** What a Subscription means right now. Its generation and its inputs decide all the rest. */
export interface Resolution {
  readonly inputs: readonly Input[];
  readonly channel: AnyChannel | undefined;
  readonly delivery: Delivery;
  readonly subscriber: Target | undefined;
  readonly reply: Target | undefined;
  readonly deadLetterSink: Target | undefined;
  readonly action: Route | (Hold & { readonly reason: string });
  /** A manifest that would end the hold. It is kept out of `action`, which is stored in the policy. */
  readonly suggestion?: Suggestion;
}

/**
 * Resolutions are cached because every readiness check needs one, and a client that waits for a
 * thousand resources has them all checked again each time a status is written.
 */
const resolutionsIn = perEdition(() => new WeakMap<AnySubscription, Resolution>());

export function resolveSubscription(subscription: AnySubscription, catalog: Catalog): Resolution {
  const resolutions = resolutionsIn(catalog);
  const resolution = resolutions.get(subscription) ?? resolve(subscription, catalog);
  resolutions.set(subscription, resolution);
  return resolution;
}

function resolve(subscription: AnySubscription, catalog: Catalog): Resolution {
  const { metadata, spec } = subscription;
  const look = (destination: Destination | undefined, find: typeof resolveSink): Lookup =>
    destination ? find(destination, metadata.namespace, catalog) : {};

  // A retiring Channel still counts, because its Subscriptions are what drains it.
  const channel = catalog.get(channelOf(subscription));
  const delivery = withDefaults(mergeLayers(subscriptionLayers(subscription, channel)));
  const isForSource = subscription.part?.role === "sink";
  const subscriber = look(spec.subscriber, isForSource ? resolveSink : resolveDestination);
  const reply = traitsOf(subscription.kind).repliesToChannel
    ? backInto(channel)
    : look(replyDestinationOf(subscription), resolveSink);
  const sink = look(delivery.deadLetterSink, resolveSink);

  const channelInput = channel ? inputOf(channel) : channelOf(subscription);
  return {
    inputs: distinctInputs([channelInput, ...[subscriber, reply, sink].flatMap(inputsOf)]),
    channel,
    delivery,
    subscriber: subscriber.target,
    reply: reply.target,
    deadLetterSink: sink.target,
    ...actionOf(subscriber, reply, sink, delivery, callOf(spec)),
  };
}

function backInto(broker: AnyChannel | undefined): Lookup {
  return { target: broker && { kind: "mesh", to: nameOf(broker), brokerUid: broker.metadata.uid } };
}

function actionOf(
  subscriber: Lookup,
  reply: Lookup,
  sink: Lookup,
  delivery: Delivery,
  call: CallSpec,
): Pick<Resolution, "action" | "suggestion"> {
  const hold = (reason: string, field: string, lookup: Lookup): ReturnType<typeof actionOf> => {
    const { message, suggestion } = prefixed(field, { ...lookup, message: lookup.problem });
    return { action: { kind: "hold", reason, message }, suggestion };
  };
  if (!subscriber.target) return hold("SubscriberResolveFailed", "subscriber", subscriber);
  if (call.request && subscriber.target.kind !== "http") {
    const problem = `it is at ${uriOf(subscriber.target)}, and "request" needs an http or https URL`;
    return hold("SubscriberResolveFailed", "subscriber", { problem });
  }
  if (reply.problem) return hold("ReplyResolveFailed", "reply", reply);
  if (sink.problem) return hold("DeadLetterSinkResolveFailed", "deadLetterSink", sink);
  return {
    action: {
      kind: "route",
      subscriber: subscriber.target,
      reply: reply.target,
      deadLetterSink: sink.target,
      ...call,
      ...conductOf(delivery),
    },
  };
}

export function distinctInputs(inputs: readonly (Input | undefined)[]): Input[] {
  const present = inputs.filter((input) => input !== undefined);
  return present.filter(
    (input, index) =>
      present.findIndex((other) => sameName(other, input) && other.uid === input.uid) === index,
  );
}

/** Whether a stored status was made from what the Subscription means right now. */
export function isCurrent(
  record: StatusRecord<SubscriptionKind> | undefined,
  subscription: AnySubscription,
  resolution: Resolution,
): boolean {
  return (
    record?.revision.generation === subscription.metadata.generation &&
    equalJson(record.status.inputs, resolution.inputs)
  );
}

/** Whether the subscription's current resolution is in effect, even one that holds its events. */
export function isAttached(subscription: AnySubscription, catalog: Catalog): boolean {
  const record = catalog.recordOf(subscription);
  const resolution = resolveSubscription(subscription, catalog);
  const isAnswered = record?.answer !== undefined || resolution.channel === undefined;
  return isAnswered && isCurrent(record, subscription, resolution);
}
