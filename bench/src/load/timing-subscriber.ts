import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Scope } from "../contenders/scope.ts";

export interface TimingSubscriber {
  readonly url: string;
  /** By event id, when it first came, as `Date.now()`. */
  readonly arrivals: ReadonlyMap<string, number>;
}

/** A subscriber that takes every event, and notes when. */
export async function startTiming(scope: Scope): Promise<TimingSubscriber> {
  const arrivals = new Map<string, number>();
  const server = createServer((request, response) => {
    const id = String(request.headers["ce-id"]);
    if (!arrivals.has(id)) arrivals.set(id, Date.now());
    request.resume().on("end", () => response.writeHead(202).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.onEnd(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, arrivals };
}
