import {
  type ChannelMessage,
  type Decision,
  flowOf,
  isForced,
  isRetiring,
  writeRecord,
} from "@millrace/model";
import { attach } from "./attach.ts";
import type { ChannelEffect } from "./effects.ts";
import { routerEffects } from "./router.ts";
import { openStatus, refusedStatus } from "./status.ts";
import type { ChannelView } from "./view.ts";

/**
 * Decides one turn of the actor of a Channel or Broker. The actor maintains the streams, and a
 * consumer and a binding for each Subscription. The effects are performed in the order given.
 */
export function decideChannel(
  view: ChannelView,
  mail: readonly ChannelMessage[],
  now: string,
): Decision<ChannelEffect> {
  const { channel, record, stream } = view;
  const retiring = isRetiring(channel);
  const retire: ChannelEffect = { kind: "retire", channel };
  if (retiring && (stream === "missing" || isForced(channel)))
    return { effects: [retire], waiting: true };

  const mailOf = groupByUid(mail);
  const servedOf = new Map(record?.served.map((revision) => [revision.uid, revision]));
  const attachments = view.subscriptions
    .filter((subscription) => !isRetiring(subscription))
    .map((subscription) => {
      const { uid } = subscription.metadata;
      return attach(view, subscription, mailOf.get(uid) ?? [], servedOf.get(uid));
    });
  const subscribers = attachments.map(({ status }) => status);
  const served = attachments.flatMap((attachment) => attachment.served ?? []);

  const reconcileRetention = {
    kind: "reconcileRetention",
    channel,
    readers: attachments.length,
  } as const;
  const refusals = view.refusals?.size ? Object.fromEntries(view.refusals) : undefined;
  const refusal = reasonToStayClosed(view, attachments.length);
  const status = refusal ? refusedStatus(view, refusal, now) : openStatus(view, subscribers, now);

  const effects: ChannelEffect[] = [];
  if (stream === "missing") effects.push({ kind: "createStream", channel });
  // Detachments come first, since they may make room for a consumer that JetStream refuses.
  effects.push(
    ...detachments(view),
    ...(view.isRetentionOutdated ? [reconcileRetention] : []),
    ...attachments.flatMap(({ work }) => work),
    ...routerEffects(view),
  );
  // The stream opens only after its consumers exist. Otherwise it would accept events and discard
  // them at once, since no consumer has an interest in them.
  if (stream !== "open" && !retiring && !refusal) effects.push({ kind: "openStream", channel });
  effects.push(
    ...writeRecord(channel, { status, served, refusals }, record),
    ...attachments.flatMap(({ messages }) => messages),
  );
  if (retiring) effects.push(retire);

  // A lowered stream limit can be applied only once the backlog fits under it. No message announces
  // that, or that a deleted Channel has drained, so the actor has to check again.
  const needsAnotherTurn = retiring || stream === "outdated";
  return { effects, waiting: needsAnotherTurn || attachments.some(({ waiting }) => waiting) };
}

/**
 * Returns the refusal that keeps a new stream closed, if there is one. Normally a consumer that
 * JetStream refuses does not affect the others. But the stream stays closed if all its consumers
 * are refused, or if it is part of a flow, because an accepted event would then miss a step.
 */
function reasonToStayClosed(
  { channel, stream, refusals }: ChannelView,
  readers: number,
): string | undefined {
  if (!refusals?.size || (stream !== "missing" && stream !== "closed")) return undefined;
  return flowOf(channel) || refusals.size === readers ? [...refusals.values()][0] : undefined;
}

/**
 * Deleting a consumer discards its backlog. So that happens only if the Subscription with that uid
 * is being deleted or is recorded as deleted, and never because it seems to be missing.
 */
function detachments(view: ChannelView): ChannelEffect[] {
  const leaving = new Set(
    view.subscriptions.filter(isRetiring).map(({ metadata }) => metadata.uid),
  );
  const attached = new Set([...view.consumers.keys(), ...view.bindings.keys()]);
  return [...attached]
    .filter((uid) => leaving.has(uid) || view.isDeleted(uid))
    .map((uid) => ({ kind: "deleteConsumer", channel: view.channel, uid }));
}

function groupByUid(mail: readonly ChannelMessage[]): Map<string, ChannelMessage[]> {
  const groups = new Map<string, ChannelMessage[]>();
  for (const message of mail) {
    const { uid } = message.kind === "attach" ? message.policy.revision : message.revision;
    groups.set(uid, [...(groups.get(uid) ?? []), message]);
  }
  return groups;
}
