import { ApiError, type Caller } from "@millrace/api";
import { KNOWN_CODINGS } from "@millrace/events";
import { type Log, messageOf } from "@millrace/runtime";
import { ConflictError, isOutage } from "@millrace/store";
import type { FastifyError } from "fastify";
import { NotFound } from "./not-found.ts";

/** Whatever went wrong, as an answer that names the cause and shows no internals. */
export function toApiError(error: unknown, log: Log, caller?: Caller): ApiError {
  if (error instanceof NotFound && caller) return error.toldTo(caller);
  if (error instanceof ApiError) return error;
  if (error instanceof ConflictError) return new ApiError(409, `${error.message}; try again`);
  if (isOutage(error)) return new ApiError(503, `NATS is not answering: ${messageOf(error)}`);

  const { code, statusCode = 500 } = error as Partial<FastifyError>;
  if (code === "FST_ERR_CTP_INVALID_MEDIA_TYPE") {
    return new ApiError(400, "Content-Type is not a media type");
  }
  if (statusCode < 500) return new ApiError(statusCode, messageOf(error));

  log.error({ err: error }, `a request failed: ${messageOf(error)}`);
  return new ApiError(500, "the request failed; the gateway's log has the cause");
}

export function headersFor({ code }: ApiError): Record<string, string> {
  if (code === 401) return { "www-authenticate": "Bearer" };
  if (code === 415) return { "accept-encoding": KNOWN_CODINGS };
  if (code === 408) return { connection: "close" };
  return code === 429 || code === 503 ? { "retry-after": "1" } : {};
}
