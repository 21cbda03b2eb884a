import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { LONGEST_TIMER_MS } from "@millrace/model";
import { respond } from "./answer.ts";
import type { Receiver } from "./receivers.ts";

/** An HTTP service that keeps the events or requests that reach it, and answers as a test says. */
export class StandIn<Item> {
  readonly received: Item[] = [];
  readonly #untaken: Item[] = [];
  readonly #takers = new Set<(item: Item | undefined) => void>();
  readonly #receive: Receiver<Item>;
  readonly #server = createServer({ maxHeaderSize: 128 * 1024 }, (request, response) => {
    this.#serve(request, response).catch((error: unknown) =>
      respond(response, { status: 500, body: String(error) }),
    );
  });

  constructor(receive: Receiver<Item>) {
    this.#receive = receive;
  }

  /** Resolves to its URL. Like the mesh, it does not keep the process running. */
  async start(): Promise<string> {
    this.#server.unref().on("connection", (socket) => socket.unref());
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Resolves to nothing if the time runs out, or it is stopped. */
  async take(timeoutMs: number): Promise<Item | undefined> {
    if (this.#untaken.length > 0 || !this.#server.listening) return this.#untaken.shift();
    return new Promise((resolve) => {
      const taker = (item: Item | undefined): void => {
        this.#takers.delete(taker);
        clearTimeout(timer);
        resolve(item);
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
    respond(response, await this.#receive(request, (item) => this.#keep(item)));
  }

  #keep(item: Item): void {
    this.received.push(item);
    const [taker] = this.#takers;
    if (taker) taker(item);
    else this.#untaken.push(item);
  }
}
