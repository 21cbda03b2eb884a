import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { ApiError } from "@millrace/api";
import { KINDS, listAddressableKinds } from "@millrace/model";
import { type Listener, type Log, MAX_HEADER_BYTES } from "@millrace/runtime";
import { type FastifyInstance, fastify } from "fastify";
import { headersFor, toApiError } from "./failure.ts";

const LONGEST_NAME = 512;

/** Sees each request before Fastify does, and returns true if it has taken the request. */
export type FastPath = (request: IncomingMessage, response: ServerResponse) => boolean;

/**
 * Creates an app with no routes, which answers every error with a Kubernetes `Status`. It receives
 * no requests until `serveApp` is called.
 */
export function createApp(log: Log, { server }: Listener): FastifyInstance {
  const app = fastify({
    serverFactory: () => server,
    routerOptions: { maxParamLength: LONGEST_NAME, ignoreTrailingSlash: true },
  });
  server.prependListener("clientError", refuseLongHeaders);

  // Routes read their own bodies, because their limits depend on the request.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _payload, done) => done(null));

  app.setErrorHandler((error, request, reply) => {
    const failure = toApiError(error, log, request.caller);
    return reply.code(failure.code).headers(headersFor(failure)).send(failure.toStatus());
  });
  app.setNotFoundHandler(({ method, url }) => {
    if (/^\/(apis?|openapi)\//.test(url)) {
      throw new ApiError(404, "Millrace does not have this part of Kubernetes' API");
    }
    const paths = listAddressableKinds((kind) => `/${KINDS[kind].plural}`);
    const hint = `events go to ${paths}, and webhooks to /webhooks, followed by /NAMESPACE/NAME`;
    throw new ApiError(404, `nothing answers ${method} at this path; ${hint}`);
  });
  return app;
}

/** Node refuses oversized headers before any route sees them, without saying what the limit is. */
function refuseLongHeaders({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  if (code !== "HPE_HEADER_OVERFLOW" || !socket.writable) return;
  const body = `the headers are over ${MAX_HEADER_BYTES} bytes, far more than attributes may take (--max-attribute-bytes)\n`;
  const head = `content-type: text/plain\r\ncontent-length: ${body.length}\r\nconnection: close`;
  socket.end(`HTTP/1.1 431 Request Header Fields Too Large\r\n${head}\r\n\r\n${body}`);
}

/** Gives the listener's requests to an app that has all its routes. Closing the app drains it. */
export async function serveApp(
  app: FastifyInstance,
  listener: Listener,
  fastPath: FastPath,
  drainTimeoutMs: number,
): Promise<void> {
  // Fastify runs `onClose` hooks in reverse order. This one is added last, so requests drain before
  // the routes release what they need.
  app.addHook("onClose", () => listener.close(drainTimeoutMs));
  await app.ready();
  listener.answerWith((request, response) => {
    // While it closes, fastify refuses every request and ends its connection.
    if (!app.server.listening || !fastPath(request, response)) app.routing(request, response);
  });
}
