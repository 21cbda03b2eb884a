import { type AnyChannel, addressesOf, feedOf } from "@millrace/model";
import type { ChannelIdentity, Store, StreamState } from "@millrace/store";

/** The stream that its events are sent to. */
export function entryStream(channel: AnyChannel): ChannelIdentity {
  return {
    uid: channel.metadata.uid,
    addresses: addressesOf(channel),
    hasInlets: channel.kind === "Broker",
  };
}

/** The stream that its subscriptions read. In a Broker's, each has only its own subject. */
export function feedStream(channel: AnyChannel): ChannelIdentity {
  return channel.kind === "Broker"
    ? { uid: feedOf(channel), addresses: [], hasInlets: true }
    : entryStream(channel);
}

/** Back to front, so that each is made and opened before the one that feeds it. */
export function streamsOf(channel: AnyChannel): ChannelIdentity[] {
  return channel.kind === "Broker"
    ? [feedStream(channel), entryStream(channel)]
    : [entryStream(channel)];
}

const FURTHEST_FROM_OPEN: readonly StreamState[] = ["missing", "closed", "outdated"];

export async function stateOfStreams(
  { channels }: Store,
  channel: AnyChannel,
): Promise<StreamState> {
  const states = await Promise.all(streamsOf(channel).map(({ uid }) => channels.stateOf(uid)));
  return FURTHEST_FROM_OPEN.find((state) => states.includes(state)) ?? "open";
}
