import type { Stopped } from "./activity.ts";
import type { Condition } from "./conditions.ts";
import type { DeliverySpec, Kind, ResourceName } from "../resource/resource.ts";
import type { Revision } from "../resource/revision.ts";

/** Something that a policy was resolved from. Without a generation, it is missing or going. */
export interface Input extends ResourceName {
  readonly uid?: string;
  readonly generation?: number;
  /** What `--service-url` put in the place of a missing Endpoint. */
  readonly url?: string;
}

export interface Status {
  readonly observedGeneration?: number;
  readonly conditions: readonly Condition[];
  /** Added by the gateway that was asked, and never stored. */
  readonly address?: { readonly url: string; readonly subject?: string };
  readonly inputs?: readonly Input[];
  /** Events that a missing reply has stopped. Added by the gateway. */
  readonly stopped?: Stopped;
}

export interface SubscriberStatus {
  readonly uid: string;
  readonly observedGeneration: number;
  readonly ready: "True" | "False";
  readonly message?: string;
}

export interface ChannelStatus extends Status {
  readonly subscribers?: readonly SubscriberStatus[];
  readonly deadLetterSinkUri?: string;
}

export interface SubscriptionStatus extends Status {
  readonly physicalSubscription?: {
    readonly subscriberUri?: string;
    readonly replyUri?: string;
    readonly deadLetterSinkUri?: string;
  };
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
}

export interface TriggerStatus extends Status {
  readonly subscriberUri?: string;
  readonly deadLetterSinkUri?: string;
  /** The policy in effect, after inheritance and defaults. */
  readonly delivery?: DeliverySpec;
}

/** Where its destinations resolved to. Knative's two kinds keep that in different places. */
export function urisOf(
  status: (SubscriptionStatus & TriggerStatus) | undefined,
): NonNullable<SubscriptionStatus["physicalSubscription"]> {
  const { physicalSubscription, subscriberUri, deadLetterSinkUri } = status ?? {};
  return physicalSubscription ?? { subscriberUri, deadLetterSinkUri };
}

export interface ChildReference extends ResourceName {
  readonly apiVersion: string;
}

export interface ChildChannelStatus {
  readonly channel: ChildReference;
  readonly ready: Condition;
}

export interface ChildSubscriptionStatus {
  readonly subscription: ChildReference;
  readonly ready: Condition;
}

export interface SequenceStatus extends Status {
  readonly channelStatuses?: readonly ChildChannelStatus[];
  readonly subscriptionStatuses?: readonly ChildSubscriptionStatus[];
}

export interface ParallelStatus extends Status {
  readonly ingressChannelStatus?: ChildChannelStatus;
  readonly branchStatuses?: readonly {
    readonly filterSubscriptionStatus: ChildSubscriptionStatus;
    readonly filterChannelStatus: ChildChannelStatus;
    readonly subscriberSubscriptionStatus: ChildSubscriptionStatus;
  }[];
}

export interface PingSourceStatus extends Status {
  readonly sinkUri?: string;
  readonly ceAttributes?: readonly { readonly type: string; readonly source: string }[];
  /** When the last tick that was stored was due. Added by the gateway. */
  readonly lastScheduleTime?: string;
}

interface ChannelRecord {
  readonly status: ChannelStatus;
  /** The revisions for which a dispatcher has answered `serving`. */
  readonly served: readonly Revision[];
  /** By Subscription uid, why JetStream refuses its consumer. */
  readonly refusals?: Readonly<Record<string, string>>;
}

interface SubscriptionRecord<S> {
  readonly status: S;
  readonly revision: Revision;
  /** What the channel actor has said of this revision, if anything. */
  readonly answer?: "serving" | "held";
}

interface Records {
  Channel: ChannelRecord;
  Broker: ChannelRecord;
  Subscription: SubscriptionRecord<SubscriptionStatus>;
  Trigger: SubscriptionRecord<TriggerStatus>;
  Sequence: FlowRecord<SequenceStatus>;
  Parallel: FlowRecord<ParallelStatus>;
  PingSource: FlowRecord<PingSourceStatus>;
  Endpoint: { readonly status: Status };
}

interface FlowRecord<S> {
  readonly status: S;
  /** The revisions for which a step has sent `stepReady`. */
  readonly reported: readonly Revision[];
}

/** All that an actor remembers: the public status, and what it has been told. */
export type StatusRecord<K extends Kind = Kind> = Records[K];
