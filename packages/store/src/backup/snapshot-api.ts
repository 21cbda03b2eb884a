/*
 * JetStream's snapshots of streams, which nats.js has no calls for. A snapshot keeps each message's
 * sequence and time, and each consumer's position. Keys, run ids and history all depend on those.
 */

import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type ApiError, JetStreamApiError } from "@nats-io/jetstream";
import { errors, type Msg } from "@nats-io/transport-node";
import { readAnswer } from "../nats/client.ts";
import { UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { causeOf, REQUEST_FAILURES } from "../nats/publish.ts";
import { BackupError } from "./errors.ts";
import type { StreamRecord } from "./records.ts";

type Described = Pick<StreamRecord, "config" | "state">;

const CHUNK_BYTES = 128 * 1024;
const ANSWER_MS = 30_000;
/** The server may answer a chunk of a restore only after it has synced thousands of messages. */
const UNPACK_MS = 30 * 60_000;
/** The server gives up a snapshot after 2 s without an ack, so a slow reader still sends some. */
const KEEP_ALIVE_MS = 500;
/** Bounds the memory that those acks cost. */
const MOST_CHUNKS_AHEAD = 256;
const ROUTE_TRIES = 100;
const ROUTE_MS = 50;
const STATUS_COMPLETE = 204;

const NEEDED_PERMISSIONS =
  "backups are off, as Millrace's NATS user may not publish to $JS.API.STREAM.SNAPSHOT.*, " +
  "$JS.API.STREAM.RESTORE.* and $JS.SNAPSHOT.>; add those to its permissions";

/** Takes a snapshot of a stream and its consumers, no faster than `onChunk` takes it. */
export async function downloadSnapshot(
  jetStream: JetStream,
  stream: string,
  onStart: (described: Described) => Promise<void>,
  onChunk: (bytes: Uint8Array) => Promise<void>,
): Promise<void> {
  const receiver = new ChunkReceiver(jetStream, stream);
  try {
    const request = JSON.stringify({ deliver_subject: receiver.inbox, chunk_size: CHUNK_BYTES });
    const subject = `${jetStream.apiPrefix}.STREAM.SNAPSHOT.${stream}`;
    const { config, state } = await ask<Described>(jetStream, subject, request);
    await onStart({ config, state });
    for await (const chunk of receiver.chunks()) await onChunk(chunk);
  } finally {
    receiver.close();
  }
}

/** Receives the chunks of one snapshot, and acknowledges each when it has been used. */
class ChunkReceiver {
  readonly inbox: string;
  readonly close: () => void;
  readonly #jetStream: JetStream;
  readonly #stream: string;
  readonly #arrived = new Readable({ objectMode: true, read: () => undefined });
  readonly #ackSubjects: string[] = [];
  #received = 0;
  #acked = 0;
  #used = 0;
  #heardAtMs = performance.now();

  constructor(jetStream: JetStream, stream: string) {
    const { client } = jetStream;
    const { epoch } = client;
    this.#jetStream = jetStream;
    this.#stream = stream;
    this.inbox = client.newInbox();
    const subscription = client.nats.subscribe(this.inbox, {
      callback: (error, message) => (error ? this.#fail(error.message) : this.#receive(message)),
    });
    const timer = setInterval(() => {
      if (client.epoch !== epoch) this.#fail("the connection broke");
      if (performance.now() - this.#heardAtMs > ANSWER_MS) this.#fail("it stopped coming");
      if (this.#acked - this.#used < MOST_CHUNKS_AHEAD) this.#ackNext();
    }, KEEP_ALIVE_MS);
    this.close = () => {
      clearInterval(timer);
      subscription.unsubscribe();
    };
  }

  async *chunks(): AsyncGenerator<Uint8Array> {
    for await (const item of this.#arrived as AsyncIterable<Uint8Array | Error>) {
      if (item instanceof Error) throw item;
      yield item;
      this.#heardAtMs = performance.now();
      if (++this.#used > this.#acked) this.#ackNext();
    }
  }

  #receive({ data, headers, reply }: Msg): void {
    this.#heardAtMs = performance.now();
    if (data.length === 0) {
      const isComplete = !headers?.code || headers.code === STATUS_COMPLETE;
      return isComplete ? void this.#arrived.push(null) : this.#fail(headers.description);
    }
    this.#received++;
    // An ack subject ends in its chunk's number. The last chunk may have none.
    if (reply && !reply.endsWith(`.${this.#received}`)) return this.#fail("a part was lost");
    if (reply) this.#ackSubjects.push(reply);
    this.#arrived.push(data);
  }

  #ackNext(): void {
    const subject = this.#ackSubjects.shift();
    if (subject === undefined) return;
    this.#acked++;
    this.#jetStream.client.send(subject, "");
  }

  #fail(cause: string): void {
    const error = new UnavailableError(`the snapshot of ${this.#stream} broke off: ${cause}`);
    if (!this.#arrived.readableEnded) this.#arrived.unshift(error);
  }
}

/** Makes a stream and its consumers from the chunks of a snapshot. */
export async function uploadSnapshot(
  jetStream: JetStream,
  described: Described,
  chunks: AsyncIterable<Uint8Array>,
): Promise<void> {
  const { deliver_subject: subject } = await ask<{ deliver_subject: string }>(
    jetStream,
    `${jetStream.apiPrefix}.STREAM.RESTORE.${described.config.name}`,
    JSON.stringify(described),
  );
  const { client } = jetStream;
  // This client's requests fail when the connection breaks, which is what allows a long timeout.
  async function send(bytes: Uint8Array, tries = ROUTE_TRIES): Promise<void> {
    const answer = await client.request(subject, bytes, undefined, UNPACK_MS);
    // In a cluster, our node may not yet know the route to the node that takes the upload.
    if (answer === "noResponders" && tries > 1)
      return sleep(ROUTE_MS).then(() => send(bytes, tries - 1));
    if (typeof answer === "string") throw new UnavailableError(causeOf(REQUEST_FAILURES[answer]));
    parseAnswer(answer);
  }
  const mostBytes = client.nats.info?.max_payload ?? CHUNK_BYTES;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += mostBytes) {
      await send(chunk.subarray(at, at + mostBytes));
    }
  }
  await send(Buffer.of());
}

/** Throws if NATS's permissions forbid a restore. Its requests are empty, and so change nothing. */
export async function checkMayRestore(jetStream: JetStream): Promise<void> {
  const stream = `${jetStream.layout.prefix}_probe`;
  const subjects = [
    `${jetStream.apiPrefix}.STREAM.RESTORE.${stream}`,
    `$JS.SNAPSHOT.RESTORE.${stream}.probe`,
  ];
  for (const subject of subjects) {
    await ask(jetStream, subject, "", KEEP_ALIVE_MS).catch((error: unknown) => {
      if (error instanceof BackupError) throw error;
    });
  }
}

/** It uses nats.js's own requests, because those fail at once when a permission is missing. */
async function ask<Answer>(
  { client }: JetStream,
  subject: string,
  body: Uint8Array | string,
  timeout = ANSWER_MS,
): Promise<Answer> {
  const answer = await client.nats.request(subject, body, { timeout }).catch((error: Error) => {
    const isForbidden = [error, error.cause].some(
      (each) => each instanceof errors.PermissionViolationError,
    );
    throw isForbidden ? new BackupError(NEEDED_PERMISSIONS, { cause: error }) : error;
  });
  return parseAnswer(answer);
}

function parseAnswer<Answer>(answer: Msg): Answer {
  if (answer.string().startsWith("-ERR")) throw new UnavailableError(answer.string());
  const parsed = readAnswer<{ error: ApiError }>(answer);
  if (parsed.error) throw new JetStreamApiError(parsed.error);
  return parsed as Answer;
}
