import {
  channelDelivery,
  conductOf,
  equalJson,
  type Binding,
  isOrdered,
  nameOf,
  type Route,
  withDefaults,
} from "@millrace/model";
import type { ChannelEffect } from "./effects.ts";
import type { ChannelView } from "./view.ts";

/**
 * Keeps a Broker's router: the one consumer of its first stream, which dispatchers serve as they do
 * a subscription. This is done before any Trigger hears that it is ready.
 */
export function routerEffects(view: ChannelView): ChannelEffect[] {
  const { channel, routerBinding: previous } = view;
  if (channel.kind !== "Broker") return [];
  const { uid } = channel.metadata;
  const kind = previous ? "restoreConsumer" : "createConsumer";
  const creation: ChannelEffect[] = view.hasRouter ? [] : [{ kind, channel, uid }];

  const action = routerActionOf(view);
  if (equalJson(action, previous?.policy?.action)) return creation;

  // One count for its whole life, so that a stale actor's floor is never below an earlier one.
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

/** A sink that does not resolve holds the router's dead letters, and not its routing. */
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
