import type { SubscriptionStatus } from "../kinds/subscription/spec.ts";
import type { Kind, RoleOf, StatusOf } from "../kinds/table.ts";
import type { TriggerStatus } from "../kinds/trigger/spec.ts";
import type { ResourceName } from "../resource/resource.ts";
import type { Revision } from "../resource/revision.ts";
import type { Stopped } from "./activity.ts";
import type { Condition } from "./conditions.ts";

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

/** Where its destinations resolved to. Knative's two kinds keep that in different places. */
export function urisOf(
  status: (SubscriptionStatus & TriggerStatus) | undefined,
): NonNullable<SubscriptionStatus["physicalSubscription"]> {
  const { physicalSubscription, subscriberUri, deadLetterSinkUri } = status ?? {};
  return physicalSubscription ?? { subscriberUri, deadLetterSinkUri };
}

interface ChannelRecord<S> {
  readonly status: S;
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

interface FlowRecord<S> {
  readonly status: S;
  /** The revisions for which a step has sent `stepReady`. */
  readonly reported: readonly Revision[];
}

interface RecordsByRole<S> {
  channel: ChannelRecord<S>;
  subscription: SubscriptionRecord<S>;
  flow: FlowRecord<S>;
  source: FlowRecord<S>;
  passive: { readonly status: S };
}

type Records = { [K in Kind]: RecordsByRole<StatusOf<K>>[RoleOf<K>] };

/** All that an actor remembers: the public status, and the messages that it has received. */
export type StatusRecord<K extends Kind = Kind> = Records[K];
