import { type ApiError, JetStreamApiError } from "@nats-io/jetstream";
import { readAnswer } from "./client.ts";
import { ignoreErrors, UnavailableError } from "./errors.ts";
import { headerValue, parseHeaders } from "./headers.ts";
import type { JetStream } from "./jetstream.ts";
import { causeOf, REQUEST_FAILURES } from "./publish.ts";

/**
 * Makes one request to JetStream's API. Unlike a request through nats.js's `JetStreamManager`, it
 * fails as soon as the connection breaks. So the answer never comes from a server that has
 * restarted since the request was made.
 */
export async function callApi<Answer>(
  { client, apiPrefix }: JetStream,
  subject: string,
  request?: object,
): Promise<Answer> {
  const answer = await client.request(
    `${apiPrefix}.${subject}`,
    request ? JSON.stringify(request) : "",
  );
  if (typeof answer === "string") throw new UnavailableError(causeOf(REQUEST_FAILURES[answer]));
  const body = readAnswer<{ type: string; error: ApiError }>(answer);
  if (body.error) throw new JetStreamApiError(body.error);
  if (body.type === undefined) throw new UnavailableError("the answer was not JetStream's");
  return body as Answer;
}

/** A stored message, as the API gives it: its headers and its data are in base64. */
export interface ApiMessage {
  readonly subject: string;
  readonly seq: number;
  readonly time: string;
  readonly hdrs?: string;
  readonly data?: string;
}

type MessageQuery = { seq: number; next_by_subj?: string } | { last_by_subj: string };

/** Reads one stored message. Resolves to undefined if none matches the query. */
export async function getMessage(
  jetStream: JetStream,
  stream: string,
  query: MessageQuery,
): Promise<ApiMessage | undefined> {
  const asked = callApi<{ message: ApiMessage }>(jetStream, `STREAM.MSG.GET.${stream}`, query);
  return (await ignoreErrors(["messageNotFound"], asked))?.message;
}

export function headerOf({ hdrs = "" }: ApiMessage, name: string): string | undefined {
  return headerValue(parseHeaders(Buffer.from(hdrs, "base64").toString()) ?? [], name);
}
