import type { SubscriptionKind } from "../kinds/roles.ts";
import { traitsOf } from "../kinds/table.ts";
import { type Catalog, perEdition, sameName } from "../resource/catalog.ts";
import { equalJson } from "../resource/equal.ts";
import { type AnyChannel, type AnySubscription, nameOf } from "../resource/resource.ts";
import { channelOf, replyDestinationOf } from "../resource/subscription.ts";
import type { StatusRecord } from "../status/record.ts";
import type { Input } from "../status/status.ts";
import { prefixed, type Suggestion } from "../text/explanation.ts";
import { ActionResolver, type FieldLookup } from "./action.ts";
import { type Delivery, mergeLayers, subscriptionLayers, withDefaults } from "./delivery.ts";
import { inputOf, inputsOf, type Lookup, resolveSink } from "./destination.ts";
import type { Action, Hold, Target } from "./policy.ts";
import type { Destination } from "./spec.ts";

/** What a Subscription means right now. Its generation and its inputs decide all the rest. */
export interface Resolution {
  readonly inputs: readonly Input[];
  readonly channel: AnyChannel | undefined;
  readonly delivery: Delivery;
  readonly subscriber: Target | undefined;
  readonly reply: Target | undefined;
  readonly deadLetterSink: Target | undefined;
  readonly action: Action | (Hold & { readonly reason: string });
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
  const lookUpSink = (destination: Destination | undefined): Lookup =>
    destination ? resolveSink(destination, subscription.metadata.namespace, catalog) : {};

  // A retiring Channel still counts, because its Subscriptions are what drains it.
  const channel = catalog.get(channelOf(subscription));
  const inherited = mergeLayers(subscriptionLayers(subscription, channel));
  const resolver = new ActionResolver(subscription, catalog, inherited);
  const action = resolver.resolve();
  const reply = traitsOf(subscription.kind).repliesToChannel
    ? backInto(channel)
    : lookUpSink(replyDestinationOf(subscription));
  const sink = lookUpSink(inherited.deadLetterSink);

  const { lookups } = resolver;
  const channelInput = channel ? inputOf(channel) : channelOf(subscription);
  return {
    inputs: distinctInputs([channelInput, ...[...lookups, reply, sink].flatMap(inputsOf)]),
    channel,
    delivery: withDefaults(inherited),
    subscriber: lookups.find(({ field }) => field === "subscriber")?.target,
    reply: reply.target,
    deadLetterSink: sink.target,
    ...actionOrHold(action, lookups, reply, sink),
  };
}

function backInto(broker: AnyChannel | undefined): Lookup {
  return { target: broker && { kind: "mesh", to: nameOf(broker), brokerUid: broker.metadata.uid } };
}

function actionOrHold(
  action: Action | undefined,
  lookups: readonly FieldLookup[],
  reply: Lookup,
  sink: Lookup,
): Pick<Resolution, "action" | "suggestion"> {
  const hold = (reason: string, field: string, lookup: Lookup): ReturnType<typeof actionOrHold> => {
    const { message, suggestion } = prefixed(field, { ...lookup, message: lookup.problem });
    return { action: { kind: "hold", reason, message }, suggestion };
  };
  const failed = lookups.find(({ problem }) => problem !== undefined);
  if (failed || action === undefined) {
    return hold("SubscriberResolveFailed", failed?.field ?? "subscriber", failed ?? {});
  }
  if (reply.problem) return hold("ReplyResolveFailed", "reply", reply);
  if (sink.problem) return hold("DeadLetterSinkResolveFailed", "deadLetterSink", sink);
  return { action: { ...action, reply: reply.target, deadLetterSink: sink.target } };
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
