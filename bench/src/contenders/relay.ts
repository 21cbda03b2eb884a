import { setTimeout as sleep } from "node:timers/promises";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import type { Scope } from "./scope.ts";

/** Something that takes events at an address and brings them to the subscriber. */
export interface Relay {
  readonly address: URL;
  readonly pids: readonly number[];
  readonly natsPids: readonly number[];
  /** The events in its streams. */
  stored(): Promise<number>;
  setPaused?(paused: boolean): Promise<void>;
}

/** Asks JetStream itself, and counts every stream but the buckets, so dead letters too. */
export async function watchStreams(scope: Scope, servers: string): Promise<Relay["stored"]> {
  const connection = await connect({ servers });
  scope.onEnd(() => connection.close());
  const manager = await jetstreamManager(connection);
  return async () => {
    let stored = 0;
    for await (const { config, state } of manager.streams.list()) {
      if (!config.name.startsWith("KV_")) stored += state.messages;
    }
    return stored;
  };
}

const POLL_MS = 25;

export async function awaitDrained(relay: Relay, patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (let stored = await relay.stored(); stored > 0; stored = await relay.stored()) {
    if (performance.now() > deadline) {
      throw new Error(`the streams did not drain: they still hold ${stored}`);
    }
    await sleep(POLL_MS);
  }
}
