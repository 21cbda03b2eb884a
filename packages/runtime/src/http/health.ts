import type { RequestListener, ServerResponse } from "node:http";
import { messageOf } from "../log/log.ts";

export interface Answer {
  readonly status: number;
  readonly type?: string;
  readonly body: string;
}

/** Says what keeps the process from being ready, if anything does. */
export type ReadinessProbe = () => string | undefined;

/** What a process tells of itself, to anyone who asks. */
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
  // While it is not ready, a producer must hear "later", and not "no such channel".
  const problem = probe();
  if (problem) return { status: 503, body: `${problem}\n` };
  return path === "/readyz" ? { status: 200, body: "ok\n" } : { status: 404, body: "not found\n" };
}

export function headersOfAnswer({ status, type = "text/plain" }: Answer): Record<string, string> {
  return { "content-type": type, ...(status === 503 && { "retry-after": "1" }) };
}

/** For the services that have no routes of their own, and the gateway until it has them. */
export function healthHandler(sources: HealthSources): RequestListener {
  return (request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    void answerHealth(path, sources).then((answer) => send(response, answer));
  };
}

/** For the ingress port until it takes events. It shows neither health nor metrics. */
export const startingHandler: RequestListener = (_request, response) =>
  send(response, { status: 503, body: "starting\n" });

function send(response: ServerResponse, answer: Answer): void {
  response.writeHead(answer.status, headersOfAnswer(answer)).end(answer.body);
}
