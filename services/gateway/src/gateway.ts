import type { AddressInfo } from "node:net";
import { ApiError } from "@millrace/api";
import { answerHealth, HEALTH_PATHS, type ReadinessProbe } from "@millrace/runtime";
import type { Mesh, Service } from "@millrace/store";
import { type FastifyInstance, fastify } from "fastify";
import { controlRoutes } from "./control.ts";
import { toApiError } from "./http/failure.ts";
import { ingressRoutes } from "./ingress.ts";

export interface GatewayOptions {
  readonly host: string;
  readonly port: number;
  readonly probe: ReadinessProbe;
  readonly drainTimeoutMs: number;
}

export interface Gateway extends Service {
  readonly port: number;
}

/** Room for the largest attributes, so that too many get our 413 rather than Node's 431. */
const HEADER_BYTES = 128 * 1024;
const REQUEST_TIMEOUT_MS = 30_000;
const LONGEST_NAME = 512;

/** Event ingress and the control API. It keeps nothing, so any number can run. */
export async function startGateway(mesh: Mesh, options: GatewayOptions): Promise<Gateway> {
  const app = createApp(mesh);
  for (const path of HEALTH_PATHS) {
    app.get(path, (_request, reply) => {
      const { status, body } = answerHealth(path, options.probe);
      return reply.code(status).type("text/plain").send(body);
    });
  }
  await app.register(async (scope) => ingressRoutes(scope, mesh));
  await app.register(async (scope) => controlRoutes(scope, mesh));
  await app.listen({ host: options.host, port: options.port });

  return {
    port: (app.server.address() as AddressInfo).port,
    async stop() {
      // A connection that is busy when the server closes would be kept alive after its answer.
      const idle = setInterval(() => app.server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => app.server.closeAllConnections(), options.drainTimeoutMs);
      await app.close();
      clearInterval(idle);
      clearTimeout(deadline);
    },
  };
}

function createApp({ log }: Mesh): FastifyInstance {
  const app = fastify({
    http: { maxHeaderSize: HEADER_BYTES },
    requestTimeout: REQUEST_TIMEOUT_MS,
    forceCloseConnections: "idle",
    routerOptions: { maxParamLength: LONGEST_NAME, ignoreTrailingSlash: true },
  });
  // Past its default count, Node drops headers, and so attributes, without a word.
  app.server.maxHeadersCount = 0;

  // Routes read their own bodies, because their limits depend on the request.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", (_request, _payload, done) => done(null));

  app.setErrorHandler((error, _request, reply) => {
    const failure = toApiError(error, log);
    return reply.code(failure.code).send(failure.toStatus());
  });
  app.setNotFoundHandler(({ method }) => {
    const hint = "events go to /channels, /sequences or /parallels, followed by /NAMESPACE/NAME";
    throw new ApiError(404, `nothing answers ${method} at this path; ${hint}`);
  });
  return app;
}
