/** Ingress, stage 3: from an HTTP request to CloudEvents, in binary, structured or batch mode. */

import type { IncomingMessage } from "node:http";
import { ApiError } from "@millrace/api";
import {
  type CloudEvent,
  dataSettingOf,
  fromHttp,
  fromHttpBatch,
  type HeaderList,
  httpMode,
  largestBodyBytes,
} from "@millrace/events";
import type { Store } from "@millrace/store";
import { type BodyLimit, headersOf, readBody } from "../http/body.ts";
import { idempotencyKeyOf } from "./idempotency.ts";

export interface Decoded {
  readonly events: readonly CloudEvent[];
  readonly headers: HeaderList;
  readonly idempotencyKey: string | undefined;
}

/** Throws if the request is too large or any event in it is invalid, so none of it is stored. */
export async function decode(
  { sizes, resources }: Store,
  request: IncomingMessage,
  reserve: BodyLimit["reserve"],
): Promise<Decoded> {
  const headers = headersOf(request);
  const idempotencyKey = idempotencyKeyOf(headers);
  const contentType = request.headers["content-type"];
  const isBatch = httpMode(contentType) === "batch";
  const limit = isBatch
    ? { bytes: resources.settings.maxBatchBytes, setting: "--max-batch-bytes", reserve }
    : { bytes: largestBodyBytes(contentType, sizes), setting: dataSettingOf(sizes), reserve };
  const body = await readBody(request, headers, limit);

  const reading = isBatch ? fromHttpBatch(body, sizes) : fromHttp({ headers, body }, sizes);
  if (reading.kind === "event") return { events: [reading.event], headers, idempotencyKey };
  if (reading.kind === "events") return { events: reading.events, headers, idempotencyKey };
  throw new ApiError(reading.kind === "tooLarge" ? 413 : 400, reading.message);
}
