import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export interface HealthAnswer {
  readonly status: number;
  readonly body: string;
}

/** Says what keeps the process from being ready, if anything does. */
export type ReadinessProbe = () => string | undefined;

export const HEALTH_PATHS = ["/healthz", "/readyz"] as const;

export function answerHealth(path: string, probe: ReadinessProbe): HealthAnswer {
  if (path === "/healthz") return { status: 200, body: "ok\n" };
  if (path !== "/readyz") return { status: 404, body: "not found\n" };
  const problem = probe();
  return problem ? { status: 503, body: `${problem}\n` } : { status: 200, body: "ok\n" };
}

export interface HealthServer {
  readonly port: number;
  stop(): Promise<void>;
}

/** For the services that have no HTTP server of their own. */
export async function serveHealth(
  host: string,
  port: number,
  probe: ReadinessProbe,
): Promise<HealthServer> {
  const server = createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const { status, body } = answerHealth(path, probe);
    response.writeHead(status, { "content-type": "text/plain" }).end(body);
  });
  await once(server.listen(port, host), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
