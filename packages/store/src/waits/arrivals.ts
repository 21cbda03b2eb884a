import { arrivalsStreamIdOf } from "@millrace/model";
import type { JetStream } from "../nats/jetstream.ts";
import { acceptedTimeOf } from "../publish/envelope.ts";
import { deleteMessage, purgeUpTo, readNextOn, type StoredMessage } from "../streams/messages.ts";
import { streamInfoOf } from "../streams/snapshot.ts";
import { storedUpTo } from "../streams/time-search.ts";
import { tokenOf } from "./decisions.ts";

/**
 * The events that a `waitFor` step has heard. They are kept for the step's timeout, since a run may
 * reach the step after its event has come.
 */
export class Arrivals {
  readonly #jetStream: JetStream;

  constructor(jetStream: JetStream) {
    this.#jetStream = jetStream;
  }

  subjectOf(channelUid: string, key: string): string {
    return this.#jetStream.layout.waiting(arrivalsStreamIdOf(channelUid), tokenOf(key));
  }

  /** The first arrival with this key whose time of acceptance passes the test. */
  async find(
    channelUid: string,
    key: string,
    counts: (acceptedAtMs: number) => boolean,
  ): Promise<StoredMessage | undefined> {
    const stream = this.#jetStream.layout.channelStream(arrivalsStreamIdOf(channelUid));
    const subject = this.subjectOf(channelUid, key);
    let arrival = await readNextOn(this.#jetStream, stream, subject, 0);
    while (arrival && !counts(acceptedTimeOf(arrival.headers) ?? arrival.storedAtMs)) {
      arrival = await readNextOn(this.#jetStream, stream, subject, arrival.sequence);
    }
    return arrival;
  }

  /** Removes the arrivals that were stored by this time. */
  async trim(channelUid: string, upToMs: number): Promise<void> {
    const jetStream = this.#jetStream;
    const info = await streamInfoOf(jetStream, arrivalsStreamIdOf(channelUid));
    if (!info?.state.messages || Date.parse(info.state.first_ts) > upToMs) return;
    const { name } = info.config;
    const upTo = await storedUpTo(jetStream, info, upToMs);
    // The server turns a purge of the last message into a purge of all that it holds by then.
    await purgeUpTo(jetStream, name, Math.min(upTo, info.state.last_seq - 1));
    if (upTo === info.state.last_seq)
      await deleteMessage(jetStream, name, upTo, { overwrite: true });
  }
}
