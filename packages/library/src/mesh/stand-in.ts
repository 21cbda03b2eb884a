import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { isUint8Array } from "node:util/types";
import { type Message, toHttp } from "@millrace/events";
import { LONGEST_TIMER_MS } from "@millrace/model";
import { readEvent } from "@millrace/operations/read-event";
import type { CloudEvent, NewEvent } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { encodeData, fromWire, toWire } from "../remote/event.ts";
import type { Answer, Handler } from "../testing-types.ts";

/** An HTTP service that keeps the events that reach it, and answers as a test says. */
export class StandIn {
  readonly events: CloudEvent[] = [];
  readonly #untaken: CloudEvent[] = [];
  readonly #takers = new Set<(event: CloudEvent | undefined) => void>();
  readonly #handler: Handler | undefined;
  readonly #server = createServer({ maxHeaderSize: 128 * 1024 }, (request, response) => {
    this.#serve(request, response).catch((error: unknown) =>
      respond(response, { status: 500, body: String(error) }),
    );
  });

  constructor(handler: Handler | undefined) {
    this.#handler = handler;
  }

  /** Resolves to its URL. Like the mesh, it does not keep the process running. */
  async start(): Promise<string> {
    this.#server.unref().on("connection", (socket) => socket.unref());
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Resolves to nothing if the time runs out, or it is stopped. */
  async take(timeoutMs: number): Promise<CloudEvent | undefined> {
    if (this.#untaken.length > 0 || !this.#server.listening) return this.#untaken.shift();
    return new Promise((resolve) => {
      const taker = (event: CloudEvent | undefined): void => {
        this.#takers.delete(taker);
        clearTimeout(timer);
        resolve(event);
      };
      const timer = setTimeout(() => taker(undefined), Math.min(timeoutMs, LONGEST_TIMER_MS));
      this.#takers.add(taker);
    });
  }

  stop(): void {
    this.#server.close().closeAllConnections();
    for (const taker of this.#takers) taker(undefined);
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reading = await readEvent(request);
    if (reading.kind !== "event") return respond(response, { status: 400, body: reading.message });

    const event = fromWire(reading.event);
    this.events.push(event);
    const [taker] = this.#takers;
    if (taker) taker(event);
    else this.#untaken.push(event);

    const headers = Object.entries(request.headers).map(([name, value]) => [name, String(value)]);
    const call = { path: request.url ?? "/", headers: Object.fromEntries(headers) };
    // A copy of its own, so that a handler that changes it does not change the record.
    respond(response, await this.#handler?.(fromWire(reading.event), call));
  }
}

function respond(response: ServerResponse, answer: Answer): void {
  const { status, headers, body } = responseFor(answer);
  response.writeHead(status, Object.fromEntries(headers)).end(body);
}

function responseFor(answer: Answer): Message & { readonly status: number } {
  if (answer === undefined) return { status: 202, ...plain(undefined) };
  if (isReply(answer)) return { status: 200, ...toHttp(toWire(answer), "binary") };
  if (typeof answer?.status === "number") return { status: answer.status, ...plain(answer.body) };
  throw new ArgumentError("a handler must return an event with a type, { status }, or nothing");
}

function isReply(answer: unknown): answer is NewEvent {
  return typeof answer === "object" && answer !== null && "type" in answer;
}

function plain(body: unknown): Message {
  if (body === undefined) return { headers: [], body: new Uint8Array() };
  const type = contentTypeOf(body);
  return { headers: [["content-type", type]], body: encodeData(body, type) };
}

function contentTypeOf(body: unknown): string {
  if (typeof body === "string") return "text/plain; charset=utf-8";
  return isUint8Array(body) ? "application/octet-stream" : "application/json";
}
