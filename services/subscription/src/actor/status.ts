import {
  type AnySubscription,
  type Assessment,
  awaits,
  channelOf,
  conclude,
  displayName,
  fails,
  holds,
  type Resolution,
  type Status,
  type StatusRecord,
  type SubscriptionKind,
  type SubscriptionStatus,
  type TriggerStatus,
  uriOf,
} from "@millrace/model";

/** What the channel actor has reported about a Subscription. */
interface Attachment {
  readonly answer: StatusRecord<SubscriptionKind>["answer"];
  /** Why JetStream refuses a consumer that it needs. */
  readonly refusal: string | undefined;
}

const NOT_ATTACHED = "waiting for the channel service to put its policy in effect";
const REFUSED = "ConsumerRefused";
const HELD = "its events are waiting";

export function subscriptionStatus(
  subscription: AnySubscription,
  resolution: Resolution,
  attachment: Attachment,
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
    conditions: conclude(assess(subscription, resolution, attachment), previous, now),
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

function missingChannelMessage(subscription: AnySubscription): string {
  return `${displayName(channelOf(subscription))} does not exist; apply it`;
}

function assessSubscription(
  subscription: AnySubscription,
  { channel, action, suggestion }: Resolution,
  attachment: Attachment,
): Assessment[] {
  const type = "ReferencesResolved";
  const resolved =
    action.kind === "hold" ? fails(type, action.reason, action.message, suggestion) : holds(type);
  const references = channel
    ? resolved
    : awaits(type, "ChannelReferenceFailed", missingChannelMessage(subscription));
  return [references, ...assessAttachment(attachment)];
}

function assessTrigger(
  trigger: AnySubscription,
  { channel, action, suggestion }: Resolution,
  { answer, refusal }: Attachment,
): Assessment[] {
  const unsubscribed =
    answer === undefined && refusal !== undefined
      ? fails("SubscriptionReady", REFUSED, refusal)
      : awaits("SubscriptionReady", "NotSubscribed", answer === "held" ? HELD : NOT_ATTACHED);
  const resolved = (type: string, reason: string): Assessment =>
    action.kind === "hold" && action.reason === reason
      ? fails(type, reason, action.message, suggestion)
      : holds(type);
  return [
    channel
      ? holds("BrokerReady")
      : fails("BrokerReady", "BrokerDoesNotExist", missingChannelMessage(trigger)),
    resolved("SubscriberResolved", "SubscriberResolveFailed"),
    resolved("DeadLetterSinkResolved", "DeadLetterSinkResolveFailed"),
    answer === "serving" ? holds("SubscriptionReady") : unsubscribed,
    holds("DependencyReady"),
  ];
}

function assessAttachment({ answer, refusal }: Attachment): Assessment[] {
  const reason = "SubscriptionNotMarkedReadyByChannel";
  switch (answer) {
    case "serving":
      return [holds("AddedToChannel"), holds("ChannelReady")];
    case "held":
      return [holds("AddedToChannel"), awaits("ChannelReady", reason, HELD)];
    case undefined:
      return [
        refusal === undefined
          ? awaits("AddedToChannel", reason, NOT_ATTACHED)
          : fails("AddedToChannel", REFUSED, refusal),
        awaits("ChannelReady", reason, NOT_ATTACHED),
      ];
  }
}
