import { unless } from "./errors.ts";
import type { JetStream } from "./jetstream.ts";

/** A channel's counters. JetStream keeps them, so their growth is a rate over all replicas. */
export interface Tally {
  /** The events that it has ever stored. */
  readonly stored: number;
  readonly backlog: number;
  /** By Subscription uid. `deliveries` rises each time that an event is handed out. */
  readonly consumers: ReadonlyMap<string, { backlog: number; deliveries: number }>;
}

/** Undefined while the channel has no stream. */
export function tallyChannel(jetStream: JetStream, uid: string): Promise<Tally | undefined> {
  return unless(["streamNotFound"], tally(jetStream, jetStream.layout.channelStream(uid)));
}

async function tally({ manager }: JetStream, stream: string): Promise<Tally> {
  const { state } = await manager.streams.info(stream);
  const consumers = new Map<string, { backlog: number; deliveries: number }>();
  for await (const info of manager.consumers.list(stream)) {
    const backlog = info.num_pending + info.num_ack_pending;
    consumers.set(info.name, { backlog, deliveries: info.delivered.consumer_seq });
  }
  return { stored: state.last_seq, backlog: state.messages, consumers };
}
