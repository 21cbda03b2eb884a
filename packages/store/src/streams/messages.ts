/** Reading and removing single messages of a stream, by their sequence. */

import { type ApiMessage, callApi, getMessage } from "../nats/api-request.ts";
import type { Delivered } from "../nats/delivered.ts";
import { ignoreErrors, UnavailableError } from "../nats/errors.ts";
import { parseHeaders } from "../nats/headers.ts";
import type { JetStream } from "../nats/jetstream.ts";

export type StoredMessage = Pick<
  Delivered,
  "subject" | "sequence" | "storedAtMs" | "headers" | "body"
>;

/** Undefined if the stream does not hold that sequence. */
export async function readMessage(
  jetStream: JetStream,
  stream: string,
  seq: number,
): Promise<StoredMessage | undefined> {
  return storedMessageOf(await getMessage(jetStream, stream, { seq }));
}

/** The first message on a subject that comes after a sequence. */
export async function readNextOn(
  jetStream: JetStream,
  stream: string,
  subject: string,
  after: number,
): Promise<StoredMessage | undefined> {
  const query = { seq: after + 1, next_by_subj: subject };
  return storedMessageOf(await getMessage(jetStream, stream, query));
}

function storedMessageOf(stored: ApiMessage | undefined): StoredMessage | undefined {
  if (stored === undefined) return undefined;
  return {
    subject: stored.subject,
    sequence: stored.seq,
    storedAtMs: Date.parse(stored.time),
    headers: parseHeaders(Buffer.from(stored.hdrs ?? "", "base64").toString()),
    body: Buffer.from(stored.data ?? "", "base64"),
  };
}

/**
 * Removes a message, if the stream still holds it. Without `overwrite`, its bytes can stay in the
 * stream's files. With it, nats-server 2.15 writes a whole file of up to 8 MiB again.
 */
export async function deleteMessage(
  jetStream: JetStream,
  stream: string,
  seq: number,
  { overwrite }: { readonly overwrite: boolean },
): Promise<void> {
  const removal = callApi(jetStream, `STREAM.MSG.DELETE.${stream}`, { seq, no_erase: !overwrite });
  if (await ignoreErrors(["sequenceNotFound", "messageNotFound", "messageDeleteFailed"], removal))
    return;
  // JetStream gives the same errors for a message that is already gone and for a failed deletion.
  if (await getMessage(jetStream, stream, { seq })) {
    throw new UnavailableError(`JetStream could not remove a message from ${stream}`);
  }
}

/** Removes the messages up to and including `upTo`. The stream must hold a later one. */
export async function purgeUpTo(jetStream: JetStream, stream: string, upTo: number): Promise<void> {
  // The server takes a purge with `seq` 0 or 1 as a purge of everything, so never send one.
  if (upTo >= 1) await callApi(jetStream, `STREAM.PURGE.${stream}`, { seq: upTo + 1 });
}
