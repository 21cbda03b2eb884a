import { type AnyChannel, addressesOf, hasRouter, streamIdOf } from "@millrace/model";
import type { ChannelIdentity, Snapshot, Store, StreamState } from "@millrace/store";

/** The stream that producers send to. A Channel has no other. */
export function entryStream(channel: AnyChannel): ChannelIdentity {
  return {
    uid: channel.metadata.uid,
    addresses: addressesOf(channel),
    hasConsumerSubjects: hasRouter(channel),
  };
}

/**
 * The stream that Subscriptions or Triggers read. For a Broker this is a second stream, which the
 * router fills, and in which each Trigger has a subject of its own.
 */
export function subscribedStream(channel: AnyChannel): ChannelIdentity {
  return hasRouter(channel)
    ? { uid: streamIdOf(channel), addresses: [], hasConsumerSubjects: true }
    : entryStream(channel);
}

/** The stream that the consumer with this uid reads. A router has its Broker's uid. */
export function streamReadBy(channel: AnyChannel, uid: string): ChannelIdentity {
  return uid === channel.metadata.uid ? entryStream(channel) : subscribedStream(channel);
}

/** All of a channel's streams, downstream first, so each is opened before the one that feeds it. */
export function streamsOf(channel: AnyChannel): ChannelIdentity[] {
  return hasRouter(channel)
    ? [subscribedStream(channel), entryStream(channel)]
    : [entryStream(channel)];
}

const FURTHEST_FROM_OPEN: readonly StreamState[] = ["missing", "closed", "outdated"];

/** The state of the stream that is furthest from open. `snapshots` follow {@link streamsOf}. */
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
