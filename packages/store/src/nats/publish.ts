import type { HeaderList, Message } from "@millrace/events";
import { API_CODES } from "./errors.ts";
import { type NatsClient, readAnswer, type RequestFailure } from "./client.ts";

export type StorageBound = "storage" | "disk";

export type Published =
  /** A repeat is the proven duplicate of what is stored at that sequence. */
  | { readonly kind: "stored"; readonly sequence: number; readonly isRepeat?: boolean }
  | { readonly kind: "conflict" | "tooLarge" }
  /** `limit` is the stream's own bound, `storage` JetStream's on all streams, and `disk` the disk. */
  | { readonly kind: "full"; readonly bound: "limit" | StorageBound }
  /** It may have been stored all the same. */
  | { readonly kind: "unavailable"; readonly cause: string };

/** JetStream remembers the message's id, and has stored nothing now. */
export interface Duplicate {
  readonly kind: "duplicate";
  readonly stream: string;
  /** Where it believes the first copy to be. Zero if it never stored one. */
  readonly sequence: number;
}

export interface Acknowledgement {
  readonly stream?: string;
  readonly seq?: number;
  readonly duplicate?: boolean;
  /** For an atomic batch. `seq` is then that of its last message. */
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

export const MESSAGE_ID = "Nats-Msg-Id";

/** Stores a message that has no id, and so cannot be a duplicate. */
export async function publish(
  client: NatsClient,
  subject: string,
  message: Message,
): Promise<Published> {
  const result = await publishWithId(client, subject, message, undefined);
  return result.kind === "duplicate" ? NO_ACKNOWLEDGEMENT : result;
}

/** JetStream's answer as it is. `duplicates.ts` says when a duplicate may be believed. */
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
    case API_CODES.messageTooLarge:
    case API_CODES.headersTooLarge:
      return { kind: "tooLarge" };
    case API_CODES.storageExhausted:
    case API_CODES.diskExhausted:
    case API_CODES.accountExhausted:
      return { kind: "full", bound: "storage" };
    default:
      // The same code also stands for a failed write to disk.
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
