import { addressesOf, type AnyChannel, hasRouter, streamIdOf } from "@millrace/model";
import type { ChannelIdentity, Snapshot, Store, StreamState } from "@millrace/store";

/** The stream that its events are sent to. */
export function entryStream(channel: AnyChannel): ChannelIdentity {
  return {
    uid: channel.metadata.uid,
    addresses: addressesOf(channel),
    hasConsumerSubjects: hasRouter(channel),
  };
}

/** The stream that its subscriptions read. In a Broker's, each has only its own subject. */
export function subscribedStream(channel: AnyChannel): ChannelIdentity {
  return hasRouter(channel)
    ? { uid: streamIdOf(channel), addresses: [], hasConsumerSubjects: true }
    : entryStream(channel);
}

/** The stream of one consumer. A router has its Broker's uid. */
export function streamReadBy(channel: AnyChannel, uid: string): ChannelIdentity {
  return uid === channel.metadata.uid ? entryStream(channel) : subscribedStream(channel);
}

/** Back to front, so that each is made and opened before the one that feeds it. */
export function streamsOf(channel: AnyChannel): ChannelIdentity[] {
  return hasRouter(channel)
    ? [subscribedStream(channel), entryStream(channel)]
    : [entryStream(channel)];
}

const FURTHEST_FROM_OPEN: readonly StreamState[] = ["missing", "closed", "outdated"];

/** `snapshots` are those of {@link streamsOf}. */
export function stateOfStreams(
  { channels }: Store,
  channel: AnyChannel,
  snapshots: readonly (Snapshot | undefined)[],
): StreamState {
  const states = streamsOf(channel).map(({ uid }, index) =>
    channels.stateOf(uid, snapshots[index]),
  );
  return FURTHEST_FROM_OPEN.find((state) => states.includes(state)) ?? "open";
}
