import {
  type AnySubscription,
  type Binding,
  type ChannelMessage,
  isOlder,
  nameOf,
  type Policy,
  type Revision,
  type SubscriberStatus,
  sameRevision,
  send,
  streamIdOf,
} from "@millrace/model";
import type { ChannelEffect } from "./effects.ts";
import type { ChannelView } from "./view.ts";

/** What one turn of the channel actor decides for one Subscription or Trigger. */
export interface Attachment {
  /** The changes to the Subscription's consumer and binding. */
  readonly work: readonly ChannelEffect[];
  readonly status: SubscriberStatus;
  /** The revision that a dispatcher has confirmed it serves, if that is the current one. */
  readonly served?: Revision;
  /** Sent only after the Channel's status is stored, so that no Subscription is Ready before it. */
  readonly messages: readonly ChannelEffect[];
  readonly waiting: boolean;
}

/**
 * Takes one Subscription a step further through the readiness handshake: create its consumer, store
 * its policy, raise its binding, ask the dispatchers to serve it, and tell it the result.
 *
 * `mail` holds the messages that name this Subscription's uid. `served` is the revision that a
 * dispatcher confirmed in an earlier turn.
 */
export function attach(
  view: ChannelView,
  subscription: AnySubscription,
  mail: readonly ChannelMessage[],
  served: Revision | undefined,
): Attachment {
  const { uid, generation } = subscription.metadata;
  const to = nameOf(subscription);
  const offered = newestOffer(view, mail);
  const { work, binding, installed } = install(view, subscription, offered);
  const notReady = (message: string): SubscriberStatus => ({
    uid,
    observedGeneration: binding?.revision.generation ?? generation,
    ready: "False",
    message,
  });

  const refusal = view.refusals?.get(uid);
  if (refusal !== undefined)
    return { work: [], status: notReady(refusal), messages: [], waiting: true };
  if (binding === undefined) {
    return { work, status: notReady("its policy has not arrived"), messages: [], waiting: false };
  }
  const { revision } = binding;
  if (isOlder(installed, revision)) {
    // The consumer's metadata holds the only copy of the policy, and that copy is older than the
    // binding. A stale actor overwrote it or NATS lost it, so the Subscription must send it again.
    const messages = [send({ to, message: { kind: "reattach" } })];
    return { work, status: notReady("its policy is being restored"), messages, waiting: true };
  }

  const wasAsked = sameRevision(offered?.revision, revision);
  if (binding.hold !== undefined) {
    const answer = send({ to, message: { kind: "subscriberReady", revision, ready: false } });
    return {
      work,
      status: notReady(binding.hold),
      messages: wasAsked ? [answer] : [],
      waiting: false,
    };
  }

  const wasServed = sameRevision(served, revision);
  const isServed = mail.some((m) => m.kind === "serving" && sameRevision(m.revision, revision));
  if (!wasServed && !isServed) {
    const messages = [send({ to: "dispatchers", message: { kind: "serve", binding } })];
    return { work, status: notReady("no dispatcher serves it yet"), messages, waiting: true };
  }

  const answer = send({ to, message: { kind: "subscriberReady", revision, ready: true } });
  return {
    work,
    status: { uid, observedGeneration: revision.generation, ready: "True" },
    served: revision,
    messages: wasAsked || !wasServed ? [answer] : [],
    waiting: false,
  };
}

/**
 * The newest policy in the mail. One that was meant for an earlier Channel of this name is ignored.
 */
function newestOffer(view: ChannelView, mail: readonly ChannelMessage[]): Policy | undefined {
  let newest: Policy | undefined;
  for (const message of mail) {
    if (message.kind !== "attach" || message.channelUid !== view.channel.metadata.uid) continue;
    if (isOlder(newest?.revision, message.policy.revision)) newest = message.policy;
  }
  return newest;
}

interface Installation {
  readonly work: readonly ChannelEffect[];
  /** The binding, and the revision of the consumer's policy, as they will be after `work`. */
  readonly binding: Binding | undefined;
  readonly installed: Revision | undefined;
}

function install(
  { channel, consumers, bindings }: ChannelView,
  subscription: AnySubscription,
  policy: Policy | undefined,
): Installation {
  const { uid } = subscription.metadata;
  const previous = bindings.get(uid);
  const installed = consumers.get(uid);

  // The consumer is created even before a policy arrives, because a stream with interest retention
  // keeps an event only if a consumer exists for it.
  const work: ChannelEffect[] = consumers.has(uid)
    ? []
    : [{ kind: previous ? "restoreConsumer" : "createConsumer", channel, uid }];
  const superseded = [previous?.revision, installed].some(
    (known) => policy && known && isOlder(policy.revision, known),
  );
  if (policy === undefined || superseded) return { work, binding: previous, installed };

  const { revision, action } = policy;
  const binding: Binding = {
    revision,
    subscription: nameOf(subscription),
    channel: nameOf(channel),
    channelUid: streamIdOf(channel),
    filters: policy.filters,
    maxBacklog: policy.maxBacklog,
    hold: action.kind === "hold" ? action.message : undefined,
  };
  // The policy is stored first, so a dispatcher that sees the new binding finds a policy that is at
  // least as new.
  if (isOlder(installed, revision)) work.push({ kind: "setPolicy", binding, policy });
  if (isOlder(previous?.revision, revision)) work.push({ kind: "raiseBinding", binding, previous });
  return { work, binding, installed: revision };
}
