import type { HeaderList, Message } from "@millrace/events";
import { type NatsClient, readAnswer, type RequestFailure } from "./client.ts";
import { API_CODES } from "./errors.ts";

/** A limit that all streams share: JetStream's limit on storage, or the size of the disk. */
export type StorageBound = "storage" | "disk";

/** The outcome of publishing one message to a stream. */
export type Published =
  /** `isRepeat` means that nothing was written, as the message was already at that sequence. */
  | { readonly kind: "stored"; readonly sequence: number; readonly isRepeat?: boolean }
  | { readonly kind: "conflict" | "tooLarge" }
  /** The bound is `limit` if the stream has reached its own limit. */
  | { readonly kind: "full"; readonly bound: "limit" | StorageBound }
  /** There was no clear answer, so the message may have been stored all the same. */
  | { readonly kind: "unavailable"; readonly cause: string };

/** JetStream remembers the message's id, and so did not store the message this time. */
export interface Duplicate {
  readonly kind: "duplicate";
  readonly stream: string;
  /** The sequence at which JetStream believes the first copy to be. Zero if it has stored none. */
  readonly sequence: number;
}

/** JetStream's answer to a publish, which NATS calls a PubAck. */
export interface Acknowledgement {
  readonly stream?: string;
  readonly seq?: number;
  readonly duplicate?: boolean;
  /** The number of messages in an atomic batch. `seq` is then the sequence of the last one. */
  readonly count?: number;
  readonly error?: { readonly err_code: number; readonly description: string };
}

export const REQUEST_FAILURES: Readonly<Record<RequestFailure, Published>> = {
  disconnected: { kind: "unavailable", cause: "NATS cannot be reached" },
  timeout: { kind: "unavailable", cause: "JetStream did not answer in time" },
  noResponders: { kind: "unavailable", cause: "no stream is accepting on its subject" },
  tooLarge: { kind: "tooLarge" },
};

export const NO_ACKNOWLEDGEMENT: Published = {
  kind: "unavailable",
  cause: "the answer was not JetStream's acknowledgement",
};

/** A cluster has taken another message with this id, and has not yet stored it. */
export const ID_IN_FLIGHT: Published = {
  kind: "unavailable",
  cause: "JetStream is still replicating an earlier copy",
};

export const MESSAGE_ID = "Nats-Msg-Id";
/** Repeats the id of a message that Millrace itself stores, such as a reply. */
export const ORIGIN = "Millrace-Origin";

/** Stores a message that has no id, and so cannot be a duplicate. */
export async function publish(
  client: NatsClient,
  subject: string,
  message: Message,
): Promise<Published> {
  return sentWithoutId(await publishWithId(client, subject, message, undefined));
}

/** JetStream calls no message without an id a duplicate, so such an answer is somebody else's. */
export function sentWithoutId(result: Published | Duplicate): Published {
  return result.kind === "duplicate" ? NO_ACKNOWLEDGEMENT : result;
}

/**
 * Publishes under a `Nats-Msg-Id`, and resolves to JetStream's answer unchecked. An answer of
 * "duplicate" does not prove that the message is stored: see `publish/duplicates.ts`.
 */
export async function publishWithId(
  client: NatsClient,
  subject: string,
  message: Message,
  id: string | undefined,
  timeoutMs?: number,
): Promise<Published | Duplicate> {
  const headers = withId(message.headers, id);
  const answer = await client.request(
    subject,
    message.body,
    headers.length ? headers : undefined,
    timeoutMs,
  );
  if (typeof answer === "string") return REQUEST_FAILURES[answer];

  const { stream = "", seq = 0, duplicate, error } = readAnswer<Acknowledgement>(answer);
  if (error) return refusal(error);
  if (duplicate) return { kind: "duplicate", stream, sequence: seq };
  return seq > 0 ? { kind: "stored", sequence: seq } : NO_ACKNOWLEDGEMENT;
}

export function withId(headers: HeaderList, id: string | undefined): HeaderList {
  return id ? [...headers, [MESSAGE_ID, id]] : headers;
}

function refusal({ err_code, description }: NonNullable<Acknowledgement["error"]>): Published {
  switch (err_code) {
    case API_CODES.wrongLastSequence:
    case API_CODES.writeInFlight:
      return { kind: "conflict" };
    case API_CODES.idInFlight:
      return ID_IN_FLIGHT;
    case API_CODES.messageTooLarge:
    case API_CODES.headersTooLarge:
      return { kind: "tooLarge" };
    case API_CODES.storageExhausted:
    case API_CODES.diskExhausted:
    case API_CODES.accountExhausted:
      return { kind: "full", bound: "storage" };
    default:
      // The server uses one code for a full stream and a failed disk write, so its text decides.
      return err_code === API_CODES.storeFailed && description.startsWith("maximum")
        ? { kind: "full", bound: "limit" }
        : { kind: "unavailable", cause: `JetStream refused it: ${description}` };
  }
}

export const FULL = {
  limit: "the stream is full",
  storage: "JetStream has reached its storage limit",
  disk: "the disk that holds --data is nearly full",
  failedDisk: "NATS could not write to the disk that holds --data; make room, then restart",
} as const;

export function causeOf(published: Published): string {
  if (published.kind === "unavailable") return published.cause;
  if (published.kind !== "full") return "JetStream refused it for its size or its sequence";
  return FULL[published.bound];
}
