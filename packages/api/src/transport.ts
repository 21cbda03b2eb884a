import { ApiError, UnreachableError } from "./errors.ts";
import { API_HEADER } from "./routes.ts";
import type { FailureStatus, Line, Progress } from "./types.ts";

export interface HttpMessage {
  readonly headers: readonly (readonly [name: string, value: string])[];
  readonly body: string | Uint8Array;
}

export interface Request extends Partial<HttpMessage> {
  readonly method: "GET" | "POST" | "DELETE";
  readonly path: string;
  readonly isIngress?: boolean;
  /** Breaks the request off. */
  readonly signal?: AbortSignal;
}

export interface Tokens {
  readonly adminToken?: string;
  readonly publishToken?: string;
}

/** The part of a `Response` that is needed. */
export interface Answer {
  readonly status: number;
  readonly headers: { get(name: string): string | null };
  readonly body: { getReader(): BodyReader } | null;
  text(): Promise<string>;
}

interface BodyReader {
  read(): Promise<{ readonly done?: boolean; readonly value?: unknown }>;
  cancel(): Promise<unknown>;
}

/** The part of `fetch` that is needed. */
export type Send = (
  url: string,
  request: Pick<Request, "method" | "body" | "signal"> & {
    readonly headers: Record<string, string>;
  },
) => Promise<Answer>;

export type OnProgress = (progress: Progress) => void;

export interface Connection extends Tokens {
  readonly server: string;
  readonly send?: Send;
}

/** HTTP to one gateway. Every failure becomes an ApiError or an UnreachableError. */
export class Transport {
  readonly server: string;
  readonly #send: Send;
  readonly #tokens: Tokens;

  constructor({ server, send = (url, request) => fetch(url, request), ...tokens }: Connection) {
    this.server = server.replace(/\/+$/, "");
    this.#send = send;
    this.#tokens = tokens;
  }

  async send({
    method,
    path,
    isIngress,
    headers: list = [],
    body,
    signal,
  }: Request): Promise<Answer> {
    const { adminToken, publishToken = adminToken } = this.#tokens;
    const token = isIngress ? publishToken : adminToken;
    const headers = {
      ...(token && { authorization: `Bearer ${token}` }),
      // A webhook can bring an authorization of its own, which takes the token's place.
      ...Object.fromEntries(list),
    };
    const response = await this.#orUnreachable(
      this.#send(this.server + path, { method, headers, body, signal }),
    );
    if (response.status >= 200 && response.status < 300) return response;

    const text = await this.#orUnreachable(response.text());
    const status = parse(text) as Partial<FailureStatus> | undefined;
    if (status?.kind === "Status") throw ApiError.from(status as FailureStatus);
    const isPlain = response.headers.get("content-type")?.startsWith("text/plain") && text !== "";
    // Only ingress answers in plain text, and a gateway that is still waiting for NATS.
    if (isPlain && (isIngress || response.status === 503))
      throw new ApiError(response.status, text.trim().slice(0, 1_000));
    throw this.#notMillrace(response);
  }

  async json<Result>(request: Request): Promise<Result> {
    const response = await this.send(request);
    const value = parse(await this.#orUnreachable(response.text()));
    if (value === undefined || !response.headers.get(API_HEADER)) throw this.#notMillrace(response);
    return value as Result;
  }

  /** Leaving the loop early hangs up, which ends the work at the gateway. */
  async *lines<Item, Result>(
    request: Request,
    onProgress?: OnProgress,
  ): AsyncGenerator<Item, Result> {
    const response = await this.send(request);
    const reader = response.body?.getReader();
    const decoder = new TextDecoder();
    let rest = "";
    try {
      while (reader) {
        const chunk = await reader.read().catch(() => undefined);
        if (chunk === undefined || chunk.done) break;
        const texts = decoder.decode(chunk.value as Uint8Array, { stream: true }).split("\n");
        texts[0] = rest + texts[0];
        rest = texts.pop() ?? "";
        // An empty line only keeps the connection alive.
        for (const text of texts.filter(Boolean)) {
          const line = parse(text) as Line<Item, Result> | undefined;
          if (line === undefined) throw this.#notMillrace(response);
          if ("failure" in line) throw ApiError.from(line.failure);
          if ("result" in line) return line.result;
          if ("progress" in line) onProgress?.(line.progress);
          else yield line.item;
        }
      }
    } finally {
      await reader?.cancel().catch(() => undefined);
    }
    throw new UnreachableError(`the answer from ${this.server} was cut short`);
  }

  async #orUnreachable<T>(step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (error) {
      const { code, message } = ((error as Error).cause ?? error) as Error & { code?: string };
      const cause = code === "ECONNREFUSED" ? "nothing listens there" : message || code;
      throw new UnreachableError(`cannot reach Millrace at ${this.server}: ${cause}`, {
        cause: error,
      });
    }
  }

  #notMillrace({ status }: Answer): UnreachableError {
    return new UnreachableError(`${this.server} answered ${status}, but not as Millrace does`);
  }
}

function parse(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
