/**
 * The streams that only flows with waits or undos need. Each is made when a policy first needs it,
 * before that policy is in effect.
 */

import { arrivalsStreamIdOf, ownerOf, type Policy, scheduledStreamIdOf } from "@millrace/model";
import { DiscardPolicy } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { Resources } from "../kv/resources.ts";
import { hasAtomicBatches, type JetStream } from "../nats/jetstream.ts";
import { ensureStream } from "../setup/provision.ts";
import { decisionsConfig } from "./decisions.ts";

interface Parts {
  readonly jetStream: JetStream;
  readonly resources: Resources;
}

export async function prepareWaitStreams(
  parts: Parts,
  channelUid: string,
  { revision, action, onFailure }: Policy,
): Promise<void> {
  const { jetStream, resources } = parts;
  const isWaitFor = action.kind === "wait" && action.wait.kind === "waitFor";
  if (action.kind === "wait") await ensureWaitStream(parts, scheduledStreamIdOf(channelUid));
  const step = resources.withUid(revision.uid);
  const flow = step && ownerOf(step);
  if (isWaitFor && flow) await ensureWaitStream(parts, arrivalsStreamIdOf(flow.uid));
  if (isWaitFor || onFailure) {
    const config = decisionsConfig(jetStream, resources.settings);
    await ensureStream(jetStream, config, jetStream.layout.barrier("decisions"));
  }
}

async function ensureWaitStream({ jetStream, resources }: Parts, id: string): Promise<void> {
  const { layout } = jetStream;
  const { maxBacklogBytes, dedupeWindowMs, streamReplicas } = resources.settings;
  const config = {
    name: layout.channelStream(id),
    subjects: [layout.barrier(id), layout.waiting(id, "*")],
    max_bytes: maxBacklogBytes,
    discard: DiscardPolicy.New,
    duplicate_window: nanos(dedupeWindowMs),
    num_replicas: streamReplicas,
    ...((await hasAtomicBatches(jetStream)) && { allow_atomic: true }),
  };
  await ensureStream(jetStream, config, layout.barrier(id));
}
