import type { HeaderList, Message } from "@millrace/events";
import { LONGEST_TIMER_MS, type Method } from "@millrace/model";

/** Header names are in lower case. */
export interface Response extends Message {
  readonly kind: "response";
  readonly transport: "http" | "nats";
  readonly status: number;
  /** The body ran past what the caller would read, and was cut short. */
  readonly truncated: boolean;
  /** Why a compressed body could not be decoded. The body is then empty. */
  readonly undecodable?: string;
  /** Why redaction could not keep the body. It is then empty. */
  readonly withheld?: string;
}

export type CallResult =
  | Response
  | {
      readonly kind: "network" | "timeout";
      readonly cause: string;
      /** Node's code for a network error. Unlike `cause`, it names no host. */
      readonly code?: string;
    };

/** A request that is no CloudEvent. Its path and query are encoded, and add to its destination's. */
export interface PlainRequest extends Message {
  readonly method: Method;
  readonly path: string;
  readonly query: string;
}

/** One request to a service outside the mesh. */
export interface Call {
  readonly message: Message;
  /** Without this, the call is a POST to the destination's own URL. */
  readonly plain?: Pick<PlainRequest, "method" | "path" | "query">;
  readonly timeoutMs: number;
  /**
   * Whether a success whose body breaks off is a failure. If this is not set, it is one wherever the
   * status could have carried a reply.
   */
  readonly needsBody?: boolean;
  /** How much of this response's body is worth reading. */
  readonly bodyLimit: (status: number, headers: HeaderList) => number;
  /** Waits until there is memory for this many bytes of it. Small bodies never ask. */
  readonly reserve?: (bytes: number) => Promise<void>;
}

/** Appends a path, with one slash before it, and a query. `base` may have a query of its own. */
export function withPathAndQuery(
  base: string,
  { path, query }: NonNullable<Call["plain"]>,
): string {
  const [, basePath = "", baseQuery = ""] = /^([^?]*)\??(.*)$/s.exec(base) ?? [];
  const joined =
    path === "" ? basePath : `${basePath.replace(/\/$/, "")}/${path.replace(/^\//, "")}`;
  const queries = [baseQuery, query].filter((each) => each !== "");
  return queries.length === 0 ? joined : `${joined}?${queries.join("&")}`;
}

/** `headers` without those that `own` names, and then `own`. */
export function overriding(headers: HeaderList, own: HeaderList): HeaderList {
  const names = new Set(own.map(([name]) => name.toLowerCase()));
  return [...headers.filter(([name]) => !names.has(name.toLowerCase())), ...own];
}

export function startTimeout(
  { timeoutMs }: Call,
  end: (result: CallResult) => void,
): NodeJS.Timeout {
  const expire = (): void =>
    end({ kind: "timeout", cause: `no whole response within ${timeoutMs} ms` });
  return setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
}

/** Reading a body to its end lets the connection be used again, which is worth this many bytes. */
export const UNWANTED_BODY_BYTES = 64 * 1024;

export function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}
