import { randomUUID } from "node:crypto";
import type { HeaderList, Message } from "@millrace/events";
import { type NatsClient, readAnswer } from "./client.ts";
import {
  type Acknowledgement,
  NO_ACKNOWLEDGEMENT,
  type Published,
  REQUEST_FAILURES,
  withId,
} from "./publish.ts";

export interface Write {
  readonly subject: string;
  readonly message: Message;
  readonly id: string | undefined;
}

const BATCH_ID = "Nats-Batch-Id";
const BATCH_SEQUENCE = "Nats-Batch-Sequence";

/** How many messages followed this one in its atomic batch. Zero if it was not in a batch. */
export function unwrittenAfter(headerOf: (name: string) => string | undefined): number {
  const size = Number(headerOf(BATCH_ID)?.split("_")[1]);
  return size - Number(headerOf(BATCH_SEQUENCE)) || 0;
}

/**
 * Stores messages in one stream as an atomic batch: all of them, or none. On success, the result
 * has the sequence of the last message. It is undefined if the batch was refused, which happens if
 * even one message is a duplicate or does not fit. The caller can then publish them one by one.
 */
export async function publishBatch(
  client: NatsClient,
  writes: readonly Write[],
): Promise<Published | undefined> {
  const last = writes.at(-1);
  if (last === undefined) return undefined;
  // During an outage, nats.js would buffer the messages and send them after we had given up.
  if (!client.connected) return REQUEST_FAILURES.disconnected;

  // The batch id ends in the batch's size. With that, `findLoss` can tell a batch that a crash cut
  // short from a damaged stream.
  const batch = `${randomUUID()}_${writes.length}`;
  const headersOf = ({ message, id }: Write, position: number): HeaderList => [
    ...withId(message.headers, id),
    [BATCH_ID, batch],
    [BATCH_SEQUENCE, String(position)],
  ];
  for (const [index, write] of writes.slice(0, -1).entries()) {
    client.publish(write.subject, write.message.body, headersOf(write, index + 1));
  }
  const commit: HeaderList = [...headersOf(last, writes.length), ["Nats-Batch-Commit", "1"]];
  const answer = await client.request(last.subject, last.message.body, commit);
  if (typeof answer === "string")
    return answer === "tooLarge" ? undefined : REQUEST_FAILURES[answer];

  const { seq = 0, count, error } = readAnswer<Acknowledgement>(answer);
  if (error) return undefined;
  // A server without atomic batches acknowledges only the last message, and gives no count. Its
  // answer says nothing about the other messages.
  return seq > 0 && count === writes.length
    ? { kind: "stored", sequence: seq }
    : NO_ACKNOWLEDGEMENT;
}
