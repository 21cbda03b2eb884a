import { arrivalsStreamIdOf, awaitedBy, type WaitForSpec } from "@millrace/model";
import type { JetStream } from "../nats/jetstream.ts";
import { tokenOf } from "../nats/token.ts";
import { acceptedTimeOf } from "../publish/envelope.ts";
import { deleteMessage, purgeUpTo, readNextOn, type StoredMessage } from "../streams/messages.ts";
import { streamInfoOf } from "../streams/snapshot.ts";
import { storedUpTo } from "../streams/time-search.ts";

/** The events with one key, among those that one of a flow's `waitFor`s awaits. */
export interface Awaited {
  readonly flowUid: string;
  readonly waitFor: WaitForSpec;
  readonly key: string;
}

/** Both ends are included. */
export interface TimeSpan {
  readonly fromMs: number;
  readonly toMs: number;
}

/** After this many arrivals that are too old, a search by time is quicker than reading on. */
const READ_BEFORE_SEARCH = 8;

/**
 * The events that `waitFor` steps have heard. They are kept for the timeout, since a run may reach
 * its step after its event has come.
 */
export class Arrivals {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  subjectOf({ flowUid, waitFor, key }: Awaited): string {
    const token = tokenOf(JSON.stringify([awaitedBy(waitFor), key]));
    return this.#jetStream.layout.waiting(arrivalsStreamIdOf(flowUid), token);
  }

  /** The first arrival that its Broker accepted within the span. */
  async find(awaited: Awaited, { fromMs, toMs }: TimeSpan): Promise<StoredMessage | undefined> {
    const jetStream = this.#jetStream;
    const id = arrivalsStreamIdOf(awaited.flowUid);
    const [stream, subject] = [jetStream.layout.channelStream(id), this.subjectOf(awaited)];
    for (let after = 0, reads = 1; ; reads++) {
      const arrival = await readNextOn(jetStream, stream, subject, after);
      if (arrival === undefined) return undefined;
      const acceptedAtMs = acceptedTimeOf(arrival.headers) ?? arrival.storedAtMs;
      if (acceptedAtMs >= fromMs && acceptedAtMs <= toMs) return arrival;

      const info = reads === READ_BEFORE_SEARCH ? await streamInfoOf(jetStream, id) : undefined;
      after = Math.max(arrival.sequence, info ? await storedUpTo(jetStream, info, fromMs - 1) : 0);
    }
  }

  /** Removes the arrivals that were stored by this time. */
  async trim(flowUid: string, upToMs: number): Promise<void> {
    const jetStream = this.#jetStream;
    const info = await streamInfoOf(jetStream, arrivalsStreamIdOf(flowUid));
    if (!info?.state.messages) return;
    const { name } = info.config;
    const upTo = await storedUpTo(jetStream, info, upToMs);
    // The server turns a purge of the last message into a purge of all that it holds by then.
    await purgeUpTo(jetStream, name, Math.min(upTo, info.state.last_seq - 1));
    if (upTo === info.state.last_seq)
      await deleteMessage(jetStream, name, upTo, { overwrite: true });
  }
}
