import {
  type Assessment,
  awaits,
  channelOf,
  conclude,
  displayName,
  fails,
  holds,
  type Resolution,
  type AnySubscription,
  type SubscriptionKind,
  type TriggerStatus,
  type Status,
  type StatusRecord,
  type SubscriptionStatus,
  uriOf,
} from "@millrace/model";

type Answer = StatusRecord<SubscriptionKind>["answer"];

const NOT_ATTACHED = "waiting for the channel service to put its policy in effect";
const HELD = "its events are waiting";

export function subscriptionStatus(
  subscription: AnySubscription,
  resolution: Resolution,
  answer: Answer,
  previous: Status | undefined,
  now: string,
): SubscriptionStatus | TriggerStatus {
  const { subscriber, reply, deadLetterSink, delivery, inputs } = resolution;
  const subscriberUri = subscriber && uriOf(subscriber);
  const deadLetterSinkUri = deadLetterSink && uriOf(deadLetterSink);
  const isTrigger = subscription.kind === "Trigger";
  const assess = isTrigger ? assessTrigger : assessSubscription;
  return {
    observedGeneration: subscription.metadata.generation,
    conditions: conclude(assess(subscription, resolution, answer), previous, now),
    ...(isTrigger
      ? { subscriberUri, deadLetterSinkUri }
      : {
          physicalSubscription: {
            subscriberUri,
            replyUri: reply && uriOf(reply),
            deadLetterSinkUri,
          },
        }),
    delivery,
    inputs,
  };
}

function absence(subscription: AnySubscription): string {
  return `${displayName(channelOf(subscription))} does not exist; apply it`;
}

function assessSubscription(
  subscription: AnySubscription,
  { channel, action }: Resolution,
  answer: Answer,
): Assessment[] {
  const type = "ReferencesResolved";
  const resolved =
    action.kind === "hold" ? fails(type, action.reason, action.message) : holds(type);
  const references = channel
    ? resolved
    : awaits(type, "ChannelReferenceFailed", absence(subscription));
  return [references, ...attachment(answer)];
}

function assessTrigger(
  trigger: AnySubscription,
  { channel, action }: Resolution,
  answer: Answer,
): Assessment[] {
  const resolved = (type: string, reason: string): Assessment =>
    action.kind === "hold" && action.reason === reason
      ? fails(type, reason, action.message)
      : holds(type);
  return [
    channel ? holds("BrokerReady") : fails("BrokerReady", "BrokerDoesNotExist", absence(trigger)),
    resolved("SubscriberResolved", "SubscriberResolveFailed"),
    resolved("DeadLetterSinkResolved", "DeadLetterSinkResolveFailed"),
    answer === "serving"
      ? holds("SubscriptionReady")
      : awaits("SubscriptionReady", "NotSubscribed", answer === "held" ? HELD : NOT_ATTACHED),
    holds("DependencyReady"),
  ];
}

function attachment(answer: Answer): Assessment[] {
  const reason = "SubscriptionNotMarkedReadyByChannel";
  switch (answer) {
    case "serving":
      return [holds("AddedToChannel"), holds("ChannelReady")];
    case "held":
      return [holds("AddedToChannel"), awaits("ChannelReady", reason, HELD)];
    case undefined:
      return [
        awaits("AddedToChannel", reason, NOT_ATTACHED),
        awaits("ChannelReady", reason, NOT_ATTACHED),
      ];
  }
}
