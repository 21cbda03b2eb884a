import { randomUUID } from "node:crypto";
import type { HeaderList, Message } from "@millrace/events";
import { API_CODES } from "./errors.ts";
import { type Link, readAnswer, type Silence } from "./link.ts";

export type Published =
  | { readonly kind: "stored"; readonly sequence: number }
  | { readonly kind: "conflict" | "tooLarge" }
  /** `limit` is the stream's own bound, and `storage` is JetStream's on all its streams. */
  | { readonly kind: "full"; readonly bound: "limit" | "storage" }
  /** It may have been stored all the same. */
  | { readonly kind: "unavailable"; readonly cause: string };

export interface Acknowledgement {
  readonly seq?: number;
  readonly duplicate?: boolean;
  /** For an atomic batch. `seq` is then that of its last message. */
  readonly count?: number;
  readonly error?: { readonly err_code: number; readonly description: string };
}

export const SILENCES: Readonly<Record<Silence, Published>> = {
  disconnected: { kind: "unavailable", cause: "NATS cannot be reached" },
  timeout: { kind: "unavailable", cause: "JetStream did not answer in time" },
  noResponders: { kind: "unavailable", cause: "no stream is accepting on its subject" },
  tooLarge: { kind: "tooLarge" },
};

export const NO_ACKNOWLEDGEMENT: Published = {
  kind: "unavailable",
  cause: "the answer was not JetStream's acknowledgement",
};

/** Stores a message. With an `id`, a repeat within the stream's duplicate window is dropped. */
export async function publish(
  link: Link,
  subject: string,
  message: Message,
  id?: string,
): Promise<Published> {
  const headers = withId(message.headers, id);
  const answer = await link.request(subject, message.body, headers.length ? headers : undefined);
  if (typeof answer === "string") return SILENCES[answer];

  const { seq = 0, duplicate, error } = readAnswer<Acknowledgement>(answer);
  if (error) return refusal(error);
  if (seq > 0) return { kind: "stored", sequence: seq };
  // A clustered 2.10 remembers the id of a publish that it refused, and answers its retry with
  // sequence 0 and no error. Nothing is stored, and only another id gets through.
  if (duplicate && id && !id.startsWith("retry:")) {
    return publish(link, subject, message, `retry:${randomUUID()}`);
  }
  return NO_ACKNOWLEDGEMENT;
}

export function withId(headers: HeaderList, id: string | undefined): HeaderList {
  return id ? [...headers, ["Nats-Msg-Id", id]] : headers;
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

export function causeOf(published: Published): string {
  if (published.kind === "unavailable") return published.cause;
  if (published.kind !== "full") return "JetStream refused it for its size or its sequence";
  return published.bound === "limit"
    ? "the stream is full"
    : "JetStream has reached its storage limit";
}
