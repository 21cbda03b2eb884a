import { hasRouter } from "../kinds/roles.ts";
import type { AnyChannel } from "./resource.ts";

const ROUTED = "-routed";
const SCHEDULED = "-scheduled";
const ARRIVALS = "-arrivals";
const SUFFIXES = [ROUTED, SCHEDULED, ARRIVALS];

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

/** The uid of the Channel, Broker or flow that has this stream. */
export function ownerOfStreamId(streamId: string): string {
  const suffix = SUFFIXES.find((each) => streamId.endsWith(each));
  return suffix ? streamId.slice(0, -suffix.length) : streamId;
}

/** Names the stream that holds the events which wait on purpose in a step's Channel. */
export function scheduledStreamIdOf(channelUid: string): string {
  return channelUid + SCHEDULED;
}

/**
 * Names the stream that holds the events which a flow's `waitFor` steps have heard. It belongs to the
 * flow, so that an event which came early outlasts an edit that gives its step a new Channel.
 */
export function arrivalsStreamIdOf(flowUid: string): string {
  return flowUid + ARRIVALS;
}

/** Whether a stream belongs to a step that waits. No consumer reads such a stream. */
export function isWaitStreamId(streamId: string): boolean {
  return streamId.endsWith(SCHEDULED) || streamId.endsWith(ARRIVALS);
}
