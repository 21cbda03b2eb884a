import {
  type Binding,
  channelDelivery,
  conductOf,
  equalJson,
  isOrdered,
  nameOf,
  type Route,
  withDefaults,
} from "@millrace/model";
import type { ChannelEffect } from "./effects.ts";
import type { ChannelView } from "./view.ts";

/**
 * Keeps a Broker's router up to date. The router is the one consumer of the Broker's entry stream:
 * it copies each event to the Triggers that match. Dispatchers serve it as they serve a
 * Subscription. These effects come before any Trigger is told that it is ready.
 */
export function routerEffects(view: ChannelView): ChannelEffect[] {
  const { channel, routerBinding: previous } = view;
  if (channel.kind !== "Broker") return [];
  const { uid } = channel.metadata;
  const kind = previous ? "restoreConsumer" : "createConsumer";
  const creation: ChannelEffect[] = view.hasRouter ? [] : [{ kind, channel, uid }];

  const action = routerActionOf(view);
  if (equalJson(action, previous?.policy?.action)) return creation;

  // The revision number keeps rising for the Broker's whole life, whatever its generation. A stale
  // actor therefore cannot write a binding that is older than an earlier one.
  const revision = { uid, generation: 1, number: (previous?.revision.number ?? 0) + 1 };
  const name = nameOf(channel);
  const binding: Binding = {
    revision,
    subscription: name,
    channel: name,
    channelUid: uid,
    policy: { revision, action },
  };
  return [...creation, { kind: "raiseBinding", binding, previous }];
}

/** If the dead-letter sink does not resolve, routing goes on and only the dead letters wait. */
function routerActionOf({ channel, subscriptions, sink }: ChannelView): Route {
  const { timeout, format, retryAfterMax } = withDefaults(channelDelivery(channel));
  const ordered = subscriptions.some((trigger) => isOrdered(trigger, channel));
  return {
    kind: "route",
    subscriber: { kind: "mesh", to: nameOf(channel) },
    deadLetterSink: sink?.target,
    ...conductOf(withDefaults({ timeout, format, retryAfterMax, ordered })),
  };
}
