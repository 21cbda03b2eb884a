import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import type { Relay } from "./relay.ts";
import type { Scope } from "./scope.ts";

const DEAD_LETTERS = "millrace_dead";
/** This consumer only keeps finished events in a stream, and delivers none. */
const RETENTION_CONSUMER = "retention";

/** Counts undelivered events from the consumers' state, since finished events stay in a stream. */
export async function watchStreams(scope: Scope, servers: string): Promise<Relay["undelivered"]> {
  const connection = await connect({ servers });
  scope.onEnd(() => connection.close());
  const { streams, consumers } = await jetstreamManager(connection);

  async function unfinishedIn(stream: string): Promise<number> {
    let unfinished = 0;
    for await (const { name, num_pending, num_ack_pending } of consumers.list(stream)) {
      if (name !== RETENTION_CONSUMER) unfinished += num_pending + num_ack_pending;
    }
    return unfinished;
  }

  return async () => {
    const undelivered = { unfinished: 0, deadLetters: 0 };
    for await (const { config, state } of streams.list()) {
      if (config.name === DEAD_LETTERS) undelivered.deadLetters = state.messages;
      else if (state.consumer_count > 0) undelivered.unfinished += await unfinishedIn(config.name);
    }
    return undelivered;
  };
}
