import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import { buffer } from "node:stream/consumers";
import type { Defer } from "./command.ts";

export interface Span {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  traceState?: string;
  failed: boolean;
  attributes: Record<string, unknown>;
  resource: Record<string, unknown>;
}

const flatten = (attributes) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

function spansIn({ resourceSpans }): Span[] {
  return resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans
      .flatMap(({ spans }) => spans)
      .map((span) => ({
        ...span,
        failed: span.status.code === 2,
        attributes: flatten(span.attributes),
        resource: flatten(resource.attributes),
      })),
  );
}

/** An OTLP/HTTP receiver on loopback. It keeps every request, and reads those that are JSON. */
export async function startCollector(defer: Defer, { hangs = false } = {}) {
  const requests: { path: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const spans: Span[] = [];
  const server = createServer((request, response) => {
    buffer(request).then(
      (body) => take(request, body, response),
      () => response.destroy(),
    );
  });
  function take({ url, headers }: IncomingMessage, body: Buffer, response: ServerResponse) {
    requests.push({ path: url!, headers, body });
    const isJson = headers["content-type"] === "application/json";
    if (isJson) spans.push(...spansIn(JSON.parse(body.toString())));
    if (!hangs) response.end(isJson ? "{}" : "");
  }
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  const { port } = server.address() as { port: number };
  return { url: `http://127.0.0.1:${port}`, requests, spans };
}
