import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import { buffer } from "node:stream/consumers";
import type { Defer } from "./command.ts";

export interface Call {
  id: string;
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** When it arrived, by `performance.now()`. */
  at: number;
  /** How many calls this event's id has had, this one included. */
  attempt: number;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

/** Returns a status or an answer. One that returns nothing writes `response` itself, or hangs. */
export type Behaviour = (
  call: Call,
  response: ServerResponse,
) => number | Answer | undefined | Promise<number | Answer | undefined>;

/** Replies with the event that came, with these headers changed. */
export function echo({ headers, body }: Call, changes: Record<string, string> = {}): Answer {
  const event = Object.entries(headers).filter(([name]) => /^(ce-|content-type$)/.test(name));
  return { status: 200, headers: { ...Object.fromEntries(event), ...changes }, body };
}

export const replying: Behaviour = (call) => echo(call);

/** A plain request is no event, so its `Idempotency-Key` tells its attempts from other calls. */
function idOf(headers: IncomingHttpHeaders, body: Buffer) {
  const isStructured = headers["content-type"]?.startsWith("application/cloudevents");
  const id = headers["ce-id"] ?? (isStructured && JSON.parse(body.toString()).id);
  return String(id || headers["idempotency-key"]);
}

/** A user's HTTP service on loopback, which records its calls. */
export class Service {
  readonly calls: Call[] = [];
  behaviour: Behaviour;
  #port = 0;
  readonly #attempts = new Map<string, number>();
  readonly #server = createServer({ maxHeaderSize: 128 * 1024 }, (request, response) => {
    buffer(request).then(
      (body) => this.#answer(request, body, response),
      () => response.destroy(),
    );
  });

  private constructor(behaviour: Behaviour) {
    this.behaviour = behaviour;
    // Closing an idle connection could race with a call, and fail it.
    this.#server.keepAliveTimeout = 600_000;
  }

  static async start(defer: Defer, behaviour: Behaviour = () => 202) {
    const service = new Service(behaviour);
    await service.start();
    defer(() => service.stop());
    return service;
  }

  get url() {
    return `http://127.0.0.1:${this.#port}`;
  }

  get ids() {
    return this.calls.map(({ id }) => id);
  }

  /** After `stop`, it comes back on the same port. */
  async start() {
    await once(this.#server.listen(this.#port, "127.0.0.1"), "listening");
    this.#port = (this.#server.address() as { port: number }).port;
  }

  async stop() {
    if (!this.#server.listening) return;
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  async #answer(
    { method = "", url: path = "", headers }: IncomingMessage,
    body: Buffer,
    response: ServerResponse,
  ) {
    const id = idOf(headers, body);
    const attempt = (this.#attempts.get(id) ?? 0) + 1;
    this.#attempts.set(id, attempt);
    const call = { id, method, path, headers, body, attempt, at: performance.now() };
    this.calls.push(call);

    const given = await this.behaviour(call, response);
    if (given === undefined) return;
    const answer = typeof given === "number" ? { status: given } : given;
    response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
  }
}
