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

/** Given a stored message's headers, how many messages came after it in its batch. */
export function unwrittenAfter(headerOf: (name: string) => string | undefined): number {
  const size = Number(headerOf(BATCH_ID)?.split("_")[1]);
  return size - Number(headerOf(BATCH_SEQUENCE)) || 0;
}

/**
 * Stores messages in one stream, all or none. One duplicate or one too many makes JetStream refuse
 * them all, and the result is then undefined. A stored batch gives the sequence of its last message.
 */
export async function publishBatch(
  client: NatsClient,
  writes: readonly Write[],
): Promise<Published | undefined> {
  const last = writes.at(-1);
  if (last === undefined) return undefined;
  // What is posted during an outage would wait in the client, and be sent when nobody wants it.
  if (!client.connected) return REQUEST_FAILURES.disconnected;

  // The id ends in the size, so that a batch that was cut short can be told from damage.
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
  // A server that knows no batches acknowledges the last message alone, whatever became of the rest.
  return seq > 0 && count === writes.length
    ? { kind: "stored", sequence: seq }
    : NO_ACKNOWLEDGEMENT;
}
