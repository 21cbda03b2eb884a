import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { ApiError } from "@millrace/api";
import type { Log, TlsIdentity } from "@millrace/runtime";
import { type FastifyInstance, fastify } from "fastify";
import { headersFor, toApiError } from "./failure.ts";

const SERVER_OPTIONS = {
  /** Room for the largest attributes, so that too many get our 413 rather than Node's 431. */
  maxHeaderSize: 128 * 1024,
  headersTimeout: 10_000,
  connectionsCheckingInterval: 1_000,
};

/** Ends the upload of a body that was refused, and so is only being thrown away. */
const REQUEST_TIMEOUT_MS = 300_000;
const LONGEST_NAME = 512;

/** Is offered each request before any route, and says whether it has taken it. */
export type Shortcut = (request: IncomingMessage, response: ServerResponse) => boolean;

/** An HTTP server with no routes yet, whose every error is a `Status`. */
export function createApp(
  log: Log,
  tls: TlsIdentity | undefined,
  shortcut: Shortcut,
): FastifyInstance {
  const app = fastify({
    ...(tls ? { https: { ...SERVER_OPTIONS, ...tls } } : { http: SERVER_OPTIONS }),
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: "idle",
    routerOptions: { maxParamLength: LONGEST_NAME, ignoreTrailingSlash: true },
  }) as FastifyInstance;
  app.server.removeAllListeners("request").on("request", (request, response) => {
    // While it closes, fastify refuses every request and ends its connection.
    if (!app.server.listening || !shortcut(request, response)) app.routing(request, response);
  });
  app.server.prependListener("clientError", refuseLongHeaders);
  // Past its default count, Node drops headers, and so attributes, without a word.
  app.server.maxHeadersCount = 0;

  // Routes read their own bodies, because their limits depend on the request.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _payload, done) => done(null));

  app.setErrorHandler((error, _request, reply) => {
    const failure = toApiError(error, log);
    return reply.code(failure.code).headers(headersFor(failure)).send(failure.toStatus());
  });
  app.setNotFoundHandler(({ method, url }) => {
    if (/^\/(apis?|openapi)\//.test(url)) {
      throw new ApiError(404, "Millrace does not have this part of Kubernetes' API");
    }
    const hint =
      "events go to /channels, /brokers, /sequences or /parallels, followed by /NAMESPACE/NAME";
    throw new ApiError(404, `nothing answers ${method} at this path; ${hint}`);
  });
  return app;
}

/** Node refuses these before any route sees them, and would not say which limit they broke. */
function refuseLongHeaders({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  if (code !== "HPE_HEADER_OVERFLOW" || !socket.writable) return;
  const body = `the headers are over ${SERVER_OPTIONS.maxHeaderSize} bytes, far more than attributes may take (--max-attribute-bytes)\n`;
  const head = `content-type: text/plain\r\ncontent-length: ${body.length}\r\nconnection: close`;
  socket.end(`HTTP/1.1 431 Request Header Fields Too Large\r\n${head}\r\n\r\n${body}`);
}

/** Answers the requests that are under way, for up to `drainTimeoutMs`. */
export async function closeApp(app: FastifyInstance, drainTimeoutMs: number): Promise<void> {
  const server: Server = app.server;
  // A connection that is busy when the server closes would be kept alive after its answer.
  const idle = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), drainTimeoutMs);
  await app.close();
  clearInterval(idle);
  clearTimeout(deadline);
}
