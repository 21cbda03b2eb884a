/** What an actor stores about its resource. */

import type { EventTransformStatus } from "../kinds/event-transform/status.ts";
import type { ParallelStatus } from "../kinds/parallel/status.ts";
import type { PingSourceStatus } from "../kinds/ping-source/status.ts";
import type { SequenceStatus } from "../kinds/sequence/status.ts";
import type { SubscriptionStatus } from "../kinds/subscription/status.ts";
import type { Kind, RoleOf } from "../kinds/table.ts";
import type { TriggerStatus } from "../kinds/trigger/status.ts";
import type { WebhookSourceStatus } from "../kinds/webhook-source/status.ts";
import type { Revision } from "../resource/revision.ts";
import type { ChannelStatus, Status } from "./status.ts";

/** The public status of each kind. If one is missing, every status becomes `unknown`. */
interface Statuses {
  Sequence: SequenceStatus;
  Parallel: ParallelStatus;
  Channel: ChannelStatus;
  Subscription: SubscriptionStatus;
  Broker: ChannelStatus;
  Trigger: TriggerStatus;
  PingSource: PingSourceStatus;
  WebhookSource: WebhookSourceStatus;
  EventTransform: EventTransformStatus;
  Endpoint: Status;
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

type Records = { [K in Kind]: RecordsByRole<Statuses[K]>[RoleOf<K>] };

/** All that an actor remembers: the public status, and the messages that it has received. */
export type StatusRecord<K extends Kind = Kind> = Records[K];
