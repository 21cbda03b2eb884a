import type { HeaderList } from "@millrace/events";
import type { Scheme } from "../scheme.ts";

interface TestRequest {
  readonly body: Uint8Array;
  /** Left out of the request if the provider has its delivery id in the body. */
  readonly id: string;
  /** The provider's own name for the event. Left out likewise. */
  readonly type?: string | undefined;
  readonly nowMs: number;
}

/** The headers with which the provider would send this body. Only `none` needs no key. */
export function signedHeaders(
  { signature, idHeader, typeHeader }: Scheme,
  key: Buffer | undefined,
  { body, id, type, nowMs }: TestRequest,
): HeaderList {
  const timestamp = String(Math.floor(nowMs / 1_000));
  return [
    ...(idHeader ? [[idHeader, id] as const] : []),
    ...(typeHeader && type ? [[typeHeader, type] as const] : []),
    ...(signature && key ? signature.sign(key, body, { id, timestamp }) : []),
  ];
}
