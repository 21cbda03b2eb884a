import {
  type AnySubscription,
  type Catalog,
  type CommonEffect,
  channelOf,
  type Decision,
  displayName,
  filtersOf,
  flowOf,
  isCurrent,
  isReady,
  isRetiring,
  nameOf,
  type Policy,
  type Resolution,
  type ResourceName,
  type Revision,
  resolveSubscription,
  STEP_ANNOTATION,
  type StatusRecord,
  type SubscriptionKind,
  type SubscriptionMessage,
  sameRevision,
  send,
  writeRecord,
} from "@millrace/model";
import { subscriptionStatus } from "./status.ts";

type SubscriptionRecord = StatusRecord<SubscriptionKind>;

const NOTHING: Decision<CommonEffect> = { effects: [], waiting: false };

/**
 * Decides one turn of the actor of a Subscription or Trigger. The actor resolves the spec into a
 * policy, numbers it with a revision, and asks the channel actor to attach it until that answers.
 */
export function decideSubscription(
  name: ResourceName<SubscriptionKind>,
  catalog: Catalog,
  mail: readonly SubscriptionMessage[],
  now: string,
): Decision<CommonEffect> {
  const subscription = catalog.get(name);
  if (subscription === undefined) return NOTHING;
  if (isRetiring(subscription)) return eraseOnceDetached(subscription, catalog);

  const previous = catalog.recordOf(subscription);
  const resolution = resolveSubscription(subscription, catalog);
  const known = isCurrent(previous, subscription, resolution) ? previous : undefined;
  const revision = known?.revision ?? nextRevision(subscription, previous);
  const answer = known?.answer ?? answerTo(revision, mail);
  const { channel } = resolution;
  const refusal = channel && catalog.recordOf(channel)?.refusals?.[subscription.metadata.uid];
  const attachment = { answer, refusal };
  const status = subscriptionStatus(subscription, resolution, attachment, previous?.status, now);

  // The record is written before any message is sent. Its compare-and-set ensures that two replicas
  // cannot send different policies under the same revision.
  const effects = writeRecord(subscription, { status, revision, answer }, previous);

  const waiting = channel !== undefined && answer === undefined;
  if (channel && (waiting || mail.some(({ kind }) => kind === "reattach"))) {
    const policy = policyOf(subscription, revision, resolution);
    const message = { kind: "attach", channelUid: channel.metadata.uid, policy } as const;
    effects.push(send({ to: nameOf(channel), message }));
  }

  const flow = flowOf(subscription);
  const shouldReport = known?.answer === undefined || mail.some(({ kind }) => kind === "report");
  if (flow && isReady(status) && shouldReport) {
    effects.push(send({ to: flow, message: { kind: "stepReady", revision } }));
  }
  return { effects, waiting };
}

function nextRevision(
  { metadata }: AnySubscription,
  previous: SubscriptionRecord | undefined,
): Revision {
  const { uid, generation } = metadata;
  const last = previous?.revision.generation === generation ? previous.revision.number : 0;
  return { uid, generation, number: last + 1 };
}

function answerTo(
  revision: Revision,
  mail: readonly SubscriptionMessage[],
): SubscriptionRecord["answer"] {
  for (const message of mail) {
    if (message.kind === "subscriberReady" && sameRevision(message.revision, revision)) {
      return message.ready ? "serving" : "held";
    }
  }
  return undefined;
}

function policyOf(
  subscription: AnySubscription,
  revision: Revision,
  { action, delivery }: Resolution,
): Policy {
  const flow = flowOf(subscription);
  const step = subscription.metadata.annotations?.[STEP_ANNOTATION];
  const place = flow && { flow: displayName(flow), step };
  if (subscription.kind === "Trigger") {
    const filters = filtersOf(subscription);
    return { revision, ...place, filters, maxBacklog: delivery.maxBacklog, action };
  }
  if (place === undefined) return { revision, action };
  // Only a filter shares its Channel with stages that stay.
  const role = subscription.part?.role;
  const cutoff = role === "filter" ? subscription.part?.cutoff : undefined;
  const { onFailure, needsRunStart } = subscription.spec;
  const feedsStep = role === "step" && !subscription.part?.endsFlow ? true : undefined;
  return { revision, ...place, role, feedsStep, cutoff, onFailure, needsRunStart, action };
}

/**
 * Erases a deleted Subscription once its Channel's status no longer lists it. The channel actor
 * removes it from that list only after deleting its consumer.
 */
function eraseOnceDetached(
  subscription: AnySubscription,
  catalog: Catalog,
): Decision<CommonEffect> {
  const channel = catalog.get(channelOf(subscription));
  const listed = (channel && catalog.recordOf(channel)?.status.subscribers) ?? [];
  if (listed.some(({ uid }) => uid === subscription.metadata.uid)) return NOTHING;
  return { effects: [{ kind: "erase", resource: subscription }], waiting: false };
}
