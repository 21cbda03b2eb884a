/*
 * The retention consumer is a durable consumer whose messages go to no subscriber. A channel's
 * stream has interest retention, so it removes a message once all of its consumers have
 * acknowledged it. Until the retention consumer has done so, the other consumers' acks remove
 * nothing, and so cost no disk sync. A trim later removes the finished events in bulk.
 */

import { AckPolicy, DeliverPolicy, type StreamInfo } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { Acker } from "../consume/acker.ts";
import { hasCode, ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { MADE_AFTER_KEY, RETENTION } from "../streams/consumer-list.ts";
import { readPage } from "../streams/scan.ts";

/**
 * Whether the stream's `max_consumers` allows a retention consumer. The readers come first, and so
 * does the temporary consumer that `find` needs.
 */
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
  // If the consumer's state file is damaged, keep the state in memory. Losing that state is
  // harmless, because this consumer always starts at the stream's first message.
  const added = add(false).catch((error: unknown) =>
    hasCode(error, "consumerStoreFailed") ? add(true) : Promise.reject(error as Error),
  );
  await ignoreErrors(["consumerExists"], added);
}

/** A temporary consumer keeps the messages during a renewal. It expires if this process dies. */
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
 * Releases a page of the oldest messages: acknowledges them for the retention consumer, but none
 * after `upTo`. JetStream then removes only those that no reader needs, so this cannot lose an
 * event. Resolves to the last sequence that was pulled, or to undefined if the pull was empty.
 */
export async function releasePage(
  jetStream: JetStream,
  stream: string,
  batch: number,
  upTo: number,
): Promise<number | undefined> {
  const acker = new Acker(jetStream.client);
  const { messages } = await readPage(jetStream, stream, RETENTION, batch);
  // If another process is trimming too, this page can reach past `upTo`. Nak those messages.
  for (const message of messages) if (message.sequence > upTo) acker.nak(message, 0);
  acker.flush();
  const expired = messages.filter(({ sequence }) => sequence <= upTo);
  await acker.ack(expired.map(({ ackSubject }) => ({ ackSubject, verb: "ack" })));
  return messages.at(-1)?.sequence;
}
