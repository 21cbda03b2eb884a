/**
 * The table of kinds. Every other list of kinds is either computed from this one, or is a record
 * that the compiler checks against `Kind`.
 *
 * The client commands and the console load this file, so it must not import a schema, which would
 * load zod. The schemas are listed in `manifest-table.ts`.
 */

import type { BrokerSpec } from "./broker/spec.ts";
import { BROKER_TRAITS } from "./broker/traits.ts";
import type { ChannelSpec } from "./channel/spec.ts";
import { CHANNEL_TRAITS } from "./channel/traits.ts";
import type { EndpointSpec } from "./endpoint/spec.ts";
import { ENDPOINT_TRAITS } from "./endpoint/traits.ts";
import type { EventTransformSpec } from "./event-transform/spec.ts";
import { EVENT_TRANSFORM_TRAITS } from "./event-transform/traits.ts";
import type { ParallelSpec } from "./parallel/spec.ts";
import { PARALLEL_TRAITS } from "./parallel/traits.ts";
import type { PingSourceSpec } from "./ping-source/spec.ts";
import { PING_SOURCE_TRAITS } from "./ping-source/traits.ts";
import type { SequenceSpec } from "./sequence/spec.ts";
import { SEQUENCE_TRAITS } from "./sequence/traits.ts";
import type { SubscriptionSpec } from "./subscription/spec.ts";
import { SUBSCRIPTION_TRAITS } from "./subscription/traits.ts";
import type { Role, TraitsByRole } from "./traits.ts";
import type { TriggerSpec } from "./trigger/spec.ts";
import { TRIGGER_TRAITS } from "./trigger/traits.ts";
import type { WebhookSourceSpec } from "./webhook-source/spec.ts";
import { WEBHOOK_SOURCE_TRAITS } from "./webhook-source/traits.ts";

interface Specs {
  Sequence: SequenceSpec;
  Parallel: ParallelSpec;
  Channel: ChannelSpec;
  Subscription: SubscriptionSpec;
  Broker: BrokerSpec;
  Trigger: TriggerSpec;
  PingSource: PingSourceSpec;
  WebhookSource: WebhookSourceSpec;
  EventTransform: EventTransformSpec;
  Endpoint: EndpointSpec;
}

/** Lists of resources show the kinds in this order. */
const TABLE = {
  Sequence: SEQUENCE_TRAITS,
  Parallel: PARALLEL_TRAITS,
  Channel: CHANNEL_TRAITS,
  Subscription: SUBSCRIPTION_TRAITS,
  Broker: BROKER_TRAITS,
  Trigger: TRIGGER_TRAITS,
  PingSource: PING_SOURCE_TRAITS,
  WebhookSource: WEBHOOK_SOURCE_TRAITS,
  EventTransform: EVENT_TRANSFORM_TRAITS,
  Endpoint: ENDPOINT_TRAITS,
} satisfies { readonly [K in Kind]: TraitsByRole<SpecOf<K>, Kind, Kind>[Role] };

export type Kind = keyof Specs;
export type SpecOf<K extends Kind> = Specs[K];
export type RoleOf<K extends Kind> = (typeof TABLE)[K]["role"];

export type KindWithRole<R extends Role> = { [K in Kind]: RoleOf<K> extends R ? K : never }[Kind];

type TraitsOf<K extends Kind> = TraitsByRole<
  SpecOf<K>,
  KindWithRole<"channel">,
  KindWithRole<"subscription">
>[RoleOf<K>];

export const ALL_KINDS = Object.keys(TABLE) as readonly Kind[];

export function traitsOf<K extends Kind>(kind: K): TraitsOf<K> {
  // `satisfies` has checked this for each kind, but the compiler cannot follow that to a generic K.
  return TABLE[kind] as unknown as TraitsOf<K>;
}
