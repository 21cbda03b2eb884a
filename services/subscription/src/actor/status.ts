import {
  type Assessment,
  awaits,
  channelOf,
  conclude,
  displayName,
  fails,
  holds,
  type Resolution,
  type Resource,
  type StatusRecord,
  type SubscriptionStatus,
  uriOf,
} from "@millrace/model";

type Answer = StatusRecord<"Subscription">["answer"];

export function subscriptionStatus(
  subscription: Resource<"Subscription">,
  resolution: Resolution,
  answer: Answer,
  previous: SubscriptionStatus | undefined,
  now: string,
): SubscriptionStatus {
  const { subscriber, reply, deadLetterSink, delivery, inputs } = resolution;
  const assessments = [references(subscription, resolution), ...attachment(answer)];
  return {
    observedGeneration: subscription.metadata.generation,
    conditions: conclude(assessments, previous, now),
    physicalSubscription: {
      subscriberUri: subscriber && uriOf(subscriber),
      replyUri: reply && uriOf(reply),
      deadLetterSinkUri: deadLetterSink && uriOf(deadLetterSink),
    },
    delivery,
    inputs,
  };
}

function references(
  subscription: Resource<"Subscription">,
  { channel, action }: Resolution,
): Assessment {
  const type = "ReferencesResolved";
  if (channel === undefined) {
    const message = `${displayName(channelOf(subscription))} does not exist; apply it`;
    return awaits(type, "ChannelReferenceFailed", message);
  }
  return action.kind === "hold" ? fails(type, action.reason, action.message) : holds(type);
}

function attachment(answer: Answer): Assessment[] {
  const reason = "SubscriptionNotMarkedReadyByChannel";
  switch (answer) {
    case "serving":
      return [holds("AddedToChannel"), holds("ChannelReady")];
    case "held":
      return [holds("AddedToChannel"), awaits("ChannelReady", reason, "its events are waiting")];
    case undefined: {
      const message = "waiting for the channel service to put its policy in effect";
      return [awaits("AddedToChannel", reason, message), awaits("ChannelReady", reason, message)];
    }
  }
}
