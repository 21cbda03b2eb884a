import type { Send } from "@millrace/api";
import type { Evaluator } from "@millrace/expressions";
import { nameOf } from "@millrace/model";
import {
  answerHealth,
  BodyBudget,
  HEALTH_PATHS,
  headersOfAnswer,
  type Listener,
  type ReadinessProbe,
} from "@millrace/runtime";
import type { Metrics } from "@millrace/runtime/metrics";
import type { Mesh, Service } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { type Credentials, guardRoutes } from "./access/guard.ts";
import { auditRequests } from "./audit/hooks.ts";
import { pageRoutes } from "./console/page.ts";
import { controlRoutes } from "./control.ts";
import { createApp, type FastPath, serveApp } from "./http/app.ts";
import { ingress } from "./ingress/ingress.ts";
import { countIngress, countWebhookRefusals } from "./metrics/ingress.ts";
import { reportState } from "./metrics/state.ts";
import { reportTokenFile } from "./metrics/token-file.ts";
import { RefusalRecorder } from "./webhooks/refusal-recorder.ts";
import { SourceKeys } from "./webhooks/source-keys.ts";
import { webhooks } from "./webhooks/webhooks.ts";

export interface GatewayOptions extends Credentials {
  /** Already open. The gateway takes over its requests, and closes it when it stops. */
  readonly listener: Listener;
  /** A second port, which serves ingress alone. */
  readonly ingressListener?: Listener;
  readonly probe: ReadinessProbe;
  readonly metrics: Metrics;
  readonly drainTimeoutMs: number;
  readonly evaluator: Evaluator;
  /** Holds the secrets of WebhookSources. */
  readonly secretsFolder?: string;
  /** The folder that holds the built console. */
  readonly consoleFolder: string;
}

export interface Gateway extends Service {
  /**
   * Calls the gateway from its own process, without the network, so its address and certificate do
   * not matter. With `tokens`, the calls are an admin's, whatever token they bring.
   */
  readonly send: Send;
}

const BODY_BUDGET_BYTES = 32 * 1024 * 1024;

/** Starts event ingress and the control API. A gateway stores no state, so any number can run. */
export async function startGateway(mesh: Mesh, options: GatewayOptions): Promise<Gateway> {
  const { listener, ingressListener, metrics, drainTimeoutMs, tokens } = options;
  const budget = new BodyBudget(BODY_BUDGET_BYTES);
  const onAnswer = countIngress(metrics, mesh.store);
  const countRefusal = countWebhookRefusals(metrics, mesh.store);
  const refusals = new RefusalRecorder(mesh);
  const sourceKeys = new SourceKeys(mesh.store, options.secretsFolder);
  await sourceKeys.start();
  const { missingSecretOf } = sourceKeys;

  const handleEvent = ingress(mesh, options, budget, onAnswer);
  const handleWebhook = webhooks(mesh, {
    ...options,
    // Anyone can start a webhook's body, with no token, so those must not hold up other events.
    budget: new BodyBudget(BODY_BUDGET_BYTES),
    sourceKeys,
    onAnswer,
    onRefusal(source, cause) {
      countRefusal(nameOf(source), cause);
      refusals.record(source, cause);
    },
  });
  const handleIngress: FastPath = (request, response) =>
    handleEvent(request, response) || handleWebhook(request, response);

  const main = createApp(mesh.log, listener);
  guardRoutes(main, options, mesh.log);
  const trail = auditRequests(main, mesh);
  await main.register(async (scope) => controlRoutes(scope, mesh, options, missingSecretOf));
  await pageRoutes(main, options.consoleFolder);
  for (const path of HEALTH_PATHS) {
    main.get(path, async (_request, reply) => {
      const answer = await answerHealth(path, options);
      return reply.code(answer.status).headers(headersOfAnswer(answer)).send(answer.body);
    });
  }
  await serveApp(main, listener, handleIngress, drainTimeoutMs);

  const apps = [main];
  if (ingressListener) {
    const second = createApp(mesh.log, ingressListener);
    await serveApp(second, ingressListener, handleIngress, drainTimeoutMs);
    apps.push(second);
  }
  const stopReporting = reportState(metrics, mesh, missingSecretOf);
  if (tokens) reportTokenFile(metrics, tokens);
  void tokens?.follow(mesh.log);
  const own = tokens && { authorization: `Bearer ${tokens.startupToken}` };
  return {
    send: (url, request) =>
      inject(main, url, { ...request, headers: { ...request.headers, ...own } }),
    async stop() {
      tokens?.stop();
      await Promise.all(apps.map((app) => app.close()));
      stopReporting();
      sourceKeys.stop();
      await Promise.all([refusals.stop(), trail.stop()]);
    },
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
