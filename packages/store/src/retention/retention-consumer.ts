/*
 * The retention consumer is a durable consumer that delivers nothing. A channel's stream removes a
 * message once all of its consumers have acknowledged it, so while this one has not, the others'
 * acknowledgements remove nothing and cost no sync.
 */

import { AckPolicy, DeliverPolicy, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { MADE_AFTER_KEY, RETENTION } from "../streams/consumer-list.ts";
import { hasCode, ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { readPage } from "../streams/scan.ts";
import { Acker } from "../consume/acker.ts";

/** It gives way to the readers, and to the consumer that `find` needs for a moment. */
export function hasRoomForRetention({ config }: StreamInfo, readers: number): boolean {
  return config.max_consumers === -1 || readers + 2 <= config.max_consumers;
}

const HOLDS_ALL = {
  deliver_policy: DeliverPolicy.All,
  ack_policy: AckPolicy.Explicit,
  headers_only: true,
};

export async function addRetention({ manager }: JetStream, stream: StreamInfo): Promise<void> {
  const add = (mem_storage: boolean): Promise<unknown> =>
    manager.consumers.add(stream.config.name, {
      ...HOLDS_ALL,
      durable_name: RETENTION,
      metadata: { [MADE_AFTER_KEY]: String(stream.state.last_seq) },
      mem_storage,
    });
  // If its state file is damaged it can do without one, since it always starts at the front.
  const added = add(false).catch((error: unknown) =>
    hasCode(error, "consumerStoreFailed") ? add(true) : Promise.reject(error as Error),
  );
  await ignoreErrors(["consumerExists"], added);
}

/** The consumer that holds the messages during a renewal goes by itself, should this process die. */
const TEMPORARY_CONSUMER_IDLE_MS = 60_000;

/** Replaces the retention consumer with one that holds every message that the stream still has. */
export async function renewRetention(jetStream: JetStream, stream: StreamInfo): Promise<void> {
  const { consumers } = jetStream.manager;
  const { name } = stream.config;
  const temporary = await consumers.add(name, {
    ...HOLDS_ALL,
    inactive_threshold: nanos(TEMPORARY_CONSUMER_IDLE_MS),
    mem_storage: true,
  });
  await ignoreErrors(["consumerNotFound"], consumers.delete(name, RETENTION));
  await addRetention(jetStream, stream);
  await consumers.delete(name, temporary.name);
}

/**
 * Acknowledges a page of the oldest messages that the retention consumer holds, and none after
 * `upTo`. JetStream then removes those that no reader needs, so this cannot lose an event.
 * Resolves to the last sequence that it came to, or to undefined if it was given none.
 */
export async function releasePage(
  jetStream: JetStream,
  stream: string,
  batch: number,
  upTo: number,
): Promise<number | undefined> {
  const acker = new Acker(jetStream.client);
  const { messages } = await readPage(jetStream, stream, RETENTION, batch);
  // Another process may be trimming too, and have taken the ones that this page was meant to get.
  for (const message of messages) if (message.sequence > upTo) acker.nak(message, 0);
  acker.flush();
  const expired = messages.filter(({ sequence }) => sequence <= upTo);
  await acker.ack(expired.map(({ ackSubject }) => ({ ackSubject, verb: "ack" })));
  return messages.at(-1)?.sequence;
}
