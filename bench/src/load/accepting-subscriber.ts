import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Scope } from "../contenders/scope.ts";

/** For a case that measures no rate: a subscriber that takes every event. Resolves to its address. */
export async function startAccepting(scope: Scope): Promise<string> {
  const server = createServer((request, response) => {
    request.resume().on("end", () => response.writeHead(202).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.onEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
