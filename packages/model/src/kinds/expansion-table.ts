/** How each flow and each source expands into child Channels and Subscriptions. */

import type { Expansion, FlowExpansion } from "../flow/expansion.ts";
import { PARALLEL_EXPANSION } from "./parallel/expand.ts";
import { PING_SOURCE_EXPANSION } from "./ping-source/expand.ts";
import type { FlowKind, ParentKind } from "./roles.ts";
import { SEQUENCE_EXPANSION } from "./sequence/expand.ts";
import { WEBHOOK_SOURCE_EXPANSION } from "./webhook-source/expand.ts";

const FLOWS: { readonly [K in FlowKind]: FlowExpansion<K> } = {
  Sequence: SEQUENCE_EXPANSION,
  Parallel: PARALLEL_EXPANSION,
};

const PARENTS: { readonly [K in ParentKind]: Expansion<K> } = {
  ...FLOWS,
  PingSource: PING_SOURCE_EXPANSION,
  WebhookSource: WEBHOOK_SOURCE_EXPANSION,
};

export function expansionOf<K extends ParentKind>(kind: K): Expansion<K> {
  return PARENTS[kind];
}

export function flowExpansionOf<K extends FlowKind>(kind: K): FlowExpansion<K> {
  return FLOWS[kind];
}
