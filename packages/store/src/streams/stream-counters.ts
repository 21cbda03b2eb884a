import type { JetStream } from "../nats/jetstream.ts";
import { snapshotOf } from "./snapshot.ts";

/** A channel's counters. JetStream keeps them, so their growth is a rate over all replicas. */
export interface StreamCounters {
  /** The number of events that the stream has ever stored. */
  readonly stored: number;
  readonly backlog: number;
  /** By Subscription uid. `deliveries` rises with each delivery, redeliveries included. */
  readonly consumers: ReadonlyMap<string, { backlog: number; deliveries: number }>;
}

/** Undefined while the channel has no stream. */
export async function readStreamCounters(
  jetStream: JetStream,
  uid: string,
): Promise<StreamCounters | undefined> {
  const snapshot = await snapshotOf(jetStream, uid);
  if (snapshot === undefined) return undefined;
  const consumers = new Map(snapshot.readers.map((reader) => [reader.uid, reader]));
  return { stored: snapshot.info.state.last_seq, backlog: snapshot.backlog, consumers };
}
