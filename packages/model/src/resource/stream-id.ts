import { hasRouter } from "../kinds/roles.ts";
import type { AnyChannel } from "./resource.ts";

const ROUTED = "-routed";

/**
 * Names the stream that a channel's subscriptions read. A Channel has one stream, named by its uid.
 * So has a Broker, but only its router reads that: its Triggers read a second one.
 */
export function streamIdOf(channel: AnyChannel): string {
  const { uid } = channel.metadata;
  return hasRouter(channel) ? routedStreamIdOf(uid) : uid;
}

export function routedStreamIdOf(brokerUid: string): string {
  return brokerUid + ROUTED;
}

/** The uid of the Channel or Broker that has this stream. */
export function ownerOfStreamId(streamId: string): string {
  return streamId.endsWith(ROUTED) ? streamId.slice(0, -ROUTED.length) : streamId;
}
