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

/** The channel actor: it keeps one stream, a consumer and a floor for each Subscription. */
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
  // Only now, or the stream would acknowledge events that no consumer is there to keep.
  if (stream !== "open" && !retiring && !refusal) effects.push({ kind: "openStream", channel });
  effects.push(
    ...writeRecord(channel, { status, served, refusals }, record),
    ...attachments.flatMap(({ messages }) => messages),
  );
  if (retiring) effects.push(retire);

  // A lowered limit is applied only once the backlog fits, and nothing announces that.
  const needsAnotherTurn = retiring || stream === "outdated";
  return { effects, waiting: needsAnotherTurn || attachments.some(({ waiting }) => waiting) };
}

/**
 * One refused consumer holds up no other. But a new stream stays closed if it has no reader at all,
 * or if it is part of a flow, since an event that it accepted would then miss a step.
 */
function reasonToStayClosed(
  { channel, stream, refusals }: ChannelView,
  readers: number,
): string | undefined {
  if (!refusals?.size || (stream !== "missing" && stream !== "closed")) return undefined;
  return flowOf(channel) || refusals.size === readers ? [...refusals.values()][0] : undefined;
}

/** Deleting a consumer discards its backlog, so it takes a recorded deletion of that very uid. */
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
