import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import { messageOf } from "./log.ts";

export interface Answer {
  readonly status: number;
  readonly type?: string;
  readonly body: string;
}

/** Says what keeps the process from being ready, if anything does. */
export type ReadinessProbe = () => string | undefined;

/** What a process tells of itself, to anyone who asks. */
export interface Vitals {
  readonly probe: ReadinessProbe;
  readonly metrics: { scrape(): Promise<Answer> };
}

export const HEALTH_PATHS = ["/healthz", "/readyz", "/metrics"] as const;

export async function answerHealth(path: string, { probe, metrics }: Vitals): Promise<Answer> {
  if (path === "/metrics") {
    return metrics.scrape().catch((error) => ({ status: 500, body: `${messageOf(error)}\n` }));
  }
  if (path === "/healthz") return { status: 200, body: "ok\n" };
  // While it is not ready, a producer must hear "later", and not "no such channel".
  const problem = probe();
  if (problem) return { status: 503, body: `${problem}\n` };
  return path === "/readyz" ? { status: 200, body: "ok\n" } : { status: 404, body: "not found\n" };
}

export interface HealthServer {
  readonly port: number;
  stop(): Promise<void>;
}

/** A certificate and its key, as PEM. */
export interface TlsIdentity {
  readonly cert: string;
  readonly key: string;
}

interface Listening {
  readonly host: string;
  readonly port: number;
  readonly tls: TlsIdentity | undefined;
}

/** For the services that have no HTTP server of their own, and the gateway until it has one. */
export async function serveHealth(
  { host, port, tls }: Listening,
  vitals: Vitals,
): Promise<HealthServer> {
  const answer: RequestListener = (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    void answerHealth(path, vitals).then(({ status, type = "text/plain", body }) => {
      const retry = status === 503 && { "retry-after": "1" };
      return response.writeHead(status, { "content-type": type, ...retry }).end(body);
    });
  };
  const server = tls ? createTlsServer(tls, answer) : createServer(answer);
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
