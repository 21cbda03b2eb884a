import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { HTTP } from "cloudevents";
import type { Lifetime } from "../server/lifetime.ts";

/** The demo's own services: three steps and a dead-letter sink, on one port. */
export interface Shop {
  readonly url: string;
  /** The steps that answer with an error, by path. */
  readonly faults: Map<string, { readonly status: number; readonly message: string }>;
  /** The id of each event that reached the last step, or the sink, as often as it did. */
  readonly shipped: string[];
  readonly sunk: string[];
}

const NEXT_TYPES: Readonly<Record<string, string>> = {
  "/validate": "order.validated",
  "/charge": "order.charged",
};

export async function openShop(lifetime: Lifetime): Promise<Shop> {
  const state: Omit<Shop, "url"> = { faults: new Map(), shipped: [], sunk: [] };

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url ?? "";
    const body = await text(request);
    const fault = state.faults.get(path);
    if (fault) return void response.writeHead(fault.status).end(fault.message);

    const [event] = [HTTP.toEvent({ headers: request.headers, body })].flat();
    const type = NEXT_TYPES[path];
    if (event && type) {
      const reply = HTTP.binary({ ...event, type });
      return void response.writeHead(200, reply.headers).end(reply.body);
    }
    if (event) (path === "/ship" ? state.shipped : state.sunk).push(event.id);
    response.writeHead(202).end();
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  lifetime.onEnd(() => server.close().closeAllConnections());
  return { ...state, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}
