import type { HeaderList, Message } from "@millrace/events";
import { LONGEST_TIMER_MS } from "@millrace/model";

/** Header names are in lower case. */
export interface Response extends Message {
  readonly kind: "response";
  readonly transport: "http" | "nats";
  readonly status: number;
  /** The body ran past what the caller would read, and was cut short. */
  readonly truncated: boolean;
  /** Why a compressed body could not be decoded. The body is then empty. */
  readonly undecodable?: string;
}

export type CallResult =
  Response | { readonly kind: "network" | "timeout"; readonly cause: string };

/** One request to a service outside the mesh. */
export interface Call {
  readonly message: Message;
  readonly timeoutMs: number;
  /** How much of this response's body is worth reading. */
  readonly bodyLimit: (status: number, headers: HeaderList) => number;
  /** Waits until there is memory for this many bytes of it. Small bodies never ask. */
  readonly reserve?: (bytes: number) => Promise<void>;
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
