import type { AddressInfo } from "node:net";
import type { Send } from "@millrace/api";
import {
  answerHealth,
  BodyBudget,
  HEALTH_PATHS,
  type ReadinessProbe,
  type TlsIdentity,
} from "@millrace/runtime";
import type { Metrics } from "@millrace/runtime/metrics";
import type { Mesh, Service } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { type ConsoleFiles, pageRoutes } from "./console/page.ts";
import { controlRoutes } from "./control.ts";
import { closeApp, createApp } from "./http/app.ts";
import type { Access } from "./http/guard.ts";
import { ingress } from "./ingress.ts";
import { countIngress } from "./metrics/ingress.ts";
import { reportState } from "./metrics/state.ts";

export interface GatewayOptions extends Access {
  readonly host: string;
  readonly port: number;
  /** A second port, which serves ingress alone. */
  readonly ingressPort?: number;
  readonly tls?: TlsIdentity;
  readonly probe: ReadinessProbe;
  readonly metrics: Metrics;
  readonly drainTimeoutMs: number;
  readonly consoleFiles: ConsoleFiles;
}

export interface Gateway extends Service {
  readonly ingressPort: number | undefined;
  /** Reaches the gateway from its own process, whatever its address and its certificate are. */
  readonly send: Send;
}

const BODY_BUDGET_BYTES = 32 * 1024 * 1024;

/** Event ingress and the control API. It keeps nothing, so any number can run. */
export async function startGateway(mesh: Mesh, options: GatewayOptions): Promise<Gateway> {
  const { host, port, ingressPort, tls, metrics, drainTimeoutMs } = options;
  const budget = new BodyBudget(BODY_BUDGET_BYTES);
  const takeEvents = ingress(mesh, options, budget, countIngress(metrics, mesh.store));
  const withIngress = (): FastifyInstance => createApp(mesh.log, tls, takeEvents);

  const main = withIngress();
  await main.register(async (scope) => controlRoutes(scope, mesh, options));
  pageRoutes(main, options.consoleFiles);
  for (const path of HEALTH_PATHS) {
    main.get(path, async (_request, reply) => {
      const { status, type = "text/plain", body } = await answerHealth(path, options);
      return reply.code(status).type(type).send(body);
    });
  }
  const stopReporting = reportState(metrics, mesh);

  const second = ingressPort === undefined ? undefined : withIngress();
  async function stop(): Promise<void> {
    await Promise.all([closeApp(main, drainTimeoutMs), second && closeApp(second, drainTimeoutMs)]);
    stopReporting();
  }
  try {
    await main.listen({ host, port });
    await second?.listen({ host, port: ingressPort });
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    ingressPort: second && (second.server.address() as AddressInfo).port,
    send: (url, request) => inject(main, url, request),
    stop,
  };
}

async function inject(
  app: FastifyInstance,
  ...[url, request]: Parameters<Send>
): Promise<Response> {
  const { method, headers, body } = request;
  const payload = body === undefined ? undefined : Buffer.from(body);
  const answer = await app.inject({ url: new URL(url).pathname, method, headers, payload });
  const answered = Object.entries(answer.headers).map(([name, value]) => [name, String(value)]);
  return new Response(answer.body, { status: answer.statusCode, headers: answered });
}
