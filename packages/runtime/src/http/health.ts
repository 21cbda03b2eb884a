import type { RequestListener, ServerResponse } from "node:http";
import { messageOf } from "../log/log.ts";

export interface Answer {
  readonly status: number;
  readonly type?: string;
  readonly body: string;
}

/** Says what keeps the process from being ready, if anything does. */
export type ReadinessProbe = () => string | undefined;

/** Where the answers to `/readyz` and `/metrics` come from. */
export interface HealthSources {
  readonly probe: ReadinessProbe;
  readonly metrics: { scrape(): Promise<Answer> };
}

export const HEALTH_PATHS = ["/healthz", "/readyz", "/metrics"] as const;

export async function answerHealth(
  path: string,
  { probe, metrics }: HealthSources,
): Promise<Answer> {
  if (path === "/metrics") {
    return metrics.scrape().catch((error) => ({ status: 500, body: `${messageOf(error)}\n` }));
  }
  if (path === "/healthz") return { status: 200, body: "ok\n" };
  // Until the process is ready, every other path gets 503. A producer retries on that, while a 404
  // would tell it that its channel does not exist.
  const problem = probe();
  if (problem) return { status: 503, body: `${problem}\n` };
  return path === "/readyz" ? { status: 200, body: "ok\n" } : { status: 404, body: "not found\n" };
}

export function headersOfAnswer({ status, type = "text/plain" }: Answer): Record<string, string> {
  return { "content-type": type, ...(status === 503 && { "retry-after": "1" }) };
}

/**
 * Serves only the health paths: for services without routes, and for the gateway while it starts.
 */
export function healthHandler(sources: HealthSources): RequestListener {
  return (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    void answerHealth(path, sources).then((answer) => send(response, answer));
  };
}

/** Answers on the ingress port while the gateway starts. It shows neither health nor metrics. */
export const startingHandler: RequestListener = (_request, response) =>
  send(response, { status: 503, body: "starting\n" });

function send(response: ServerResponse, answer: Answer): void {
  response.writeHead(answer.status, headersOfAnswer(answer)).end(answer.body);
}
