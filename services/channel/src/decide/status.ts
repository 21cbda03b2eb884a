import {
  type Assessment,
  type ChannelStatus,
  conclude,
  fails,
  holds,
  type Lookup,
  type SubscriberStatus,
  uriOf,
} from "@millrace/model";
import type { StoredChannel } from "./view.ts";

/** Knative's conditions for the parts that receive and store events. Streams do all that here. */
const PARTS = {
  Channel: ["BackingChannelReady"],
  Broker: ["IngressReady", "TriggerChannelReady", "FilterReady"],
} as const;

/** A Channel is Ready when it can receive, whatever state its subscribers are in. */
export function openStatus(
  { channel, record, sink }: StoredChannel,
  subscribers: readonly SubscriberStatus[],
  now: string,
): ChannelStatus {
  const assessments = [
    ...PARTS[channel.kind].map(holds),
    holds("Addressable"),
    sinkAssessment(sink),
  ];
  return {
    observedGeneration: channel.metadata.generation,
    conditions: conclude(assessments, record?.status, now),
    subscribers,
    deadLetterSinkUri: sink?.target && uriOf(sink.target),
  };
}

/** The status of a Channel whose stream cannot be opened, because JetStream refuses something. */
export function refusedStatus(
  { channel, record, sink }: StoredChannel,
  refusal: string,
  now: string,
): ChannelStatus {
  const assessments = [
    ...PARTS[channel.kind].map((type) => fails(type, "ChannelFailure", refusal)),
    fails("Addressable", "EmptyHostname", "it has no stream to receive events"),
    sinkAssessment(sink),
  ];
  return {
    observedGeneration: channel.metadata.generation,
    conditions: conclude(assessments, record?.status, now),
  };
}

/**
 * A dead-letter sink that does not resolve stops the Subscriptions that inherit it. The Channel can
 * still receive, so this condition is only informational.
 */
function sinkAssessment(sink: Lookup | undefined): Assessment {
  const type = "DeadLetterSinkResolved";
  const resolved = { ...holds(type), severity: "Info" } as const;
  if (sink === undefined) return { ...resolved, reason: "DeadLetterSinkNotConfigured" };
  if (sink.problem === undefined) return resolved;
  return {
    ...fails(type, "DeadLetterSinkResolveFailed", sink.problem, sink.suggestion),
    severity: "Info",
  };
}
