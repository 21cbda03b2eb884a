import {
  type AnySubscription,
  type Catalog,
  channelOf,
  type CommonEffect,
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
  resolveSubscription,
  type ResourceName,
  type Revision,
  sameRevision,
  send,
  type StatusRecord,
  STEP_ANNOTATION,
  type SubscriptionKind,
  type SubscriptionMessage,
  writeRecord,
} from "@millrace/model";
import { subscriptionStatus } from "./status.ts";

type SubscriptionRecord = StatusRecord<SubscriptionKind>;

const NOTHING: Decision<CommonEffect> = { effects: [], waiting: false };

/** The subscription actor: it turns a spec into a numbered policy, and gets that attached. */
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

  // The write comes first. It is what makes this revision mean this policy, and no other.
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
  { action }: Resolution,
): Policy {
  const filters = filtersOf(subscription);
  if (filters !== undefined) return { revision, filters, action };
  const flow = flowOf(subscription);
  const step = subscription.metadata.annotations?.[STEP_ANNOTATION];
  if (flow === undefined) return { revision, action };
  // Only a filter shares its Channel with stages that stay.
  const role = subscription.part?.role;
  const cutoff = role === "filter" ? subscription.part?.cutoff : undefined;
  return { revision, flow: displayName(flow), step, role, cutoff, action };
}

/** The Channel drops it from its status only after its consumer is gone. */
function eraseOnceDetached(
  subscription: AnySubscription,
  catalog: Catalog,
): Decision<CommonEffect> {
  const channel = catalog.get(channelOf(subscription));
  const listed = (channel && catalog.recordOf(channel)?.status.subscribers) ?? [];
  if (listed.some(({ uid }) => uid === subscription.metadata.uid)) return NOTHING;
  return { effects: [{ kind: "erase", resource: subscription }], waiting: false };
}
