import { ApiError, type Caller } from "@millrace/api";
import { isObject } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { type Access, bearerTokenOf, controlCallers } from "../http/access.ts";
import { readJson } from "../http/body.ts";
import { identify } from "./identify.ts";
import { OpenRequests } from "./open-requests.ts";
import { checkNamespace, checkRight } from "./rights.ts";
import { type Rule, ruleOf } from "./route-table.ts";
import type { TokenFile } from "./tokens/token-file.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** Set before the role is checked. It is unset after a 401, and on routes that need nothing. */
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** The route's path in the route table, if that is not the path that it answers at. */
    readonly listedAs?: string;
  }
}

export interface Credentials extends Access {
  /** With this, every route that needs a right needs a token. */
  readonly tokens?: TokenFile;
}

type CallerOf = (request: FastifyRequest, reply: FastifyReply) => Caller;

export function ruleFor({ method, routeOptions }: FastifyRequest): Rule | undefined {
  return ruleOf(method, routeOptions.config.listedAs ?? routeOptions.url ?? "");
}

/**
 * Checks every request to `app` against the route table, before its route sees it. A known token
 * without the right is refused with `AccessDenied`, which an `onError` hook can see.
 */
export function guardRoutes(app: FastifyInstance, credentials: Credentials, log: Log): void {
  const { tokens } = credentials;
  const callerOf: CallerOf = tokens ? callersIn(tokens) : controlCallers(credentials);
  app.decorateRequest("caller");
  app.addHook("onRequest", async (request, reply) => {
    if (request.is404) return;
    const rule = ruleFor(request);
    if (rule === undefined) throw new ApiError(403, "this route is closed: no role is given it");
    if (rule.needs === "nothing") return;
    request.caller = callerOf(request, reply);
    if (rule.needs === "token") return;
    checkRight(request.caller, rule.needs);
    if (request.caller.namespaces === undefined) return;
    const namespace = await namespaceNamedBy(request);
    if (namespace !== undefined || !rule.spansNamespaces) checkNamespace(request.caller, namespace);
  });
  logRoutes(app, log);
}

function callersIn(tokens: TokenFile): CallerOf {
  const open = new OpenRequests(tokens);
  return (request, reply) => {
    const identified = identify(tokens, bearerTokenOf(request));
    open.add(reply.raw, identified);
    return identified.caller;
  };
}

/** Kubernetes' routes name a namespace in their path, and our own name it in their body. */
async function namespaceNamedBy({
  method,
  params,
  raw,
}: FastifyRequest): Promise<string | undefined> {
  const isInPath = method !== "POST" || (isObject(params) && "namespace" in params);
  const fields = isInPath ? params : await readJson(raw);
  return isObject(fields) && typeof fields.namespace === "string" ? fields.namespace : undefined;
}

/** Shows, at the level `debug`, each route that the gateway really has and what it needs. */
function logRoutes(app: FastifyInstance, log: Log): void {
  app.addHook("onRoute", ({ method: methods, url, config }) => {
    for (const method of [methods].flat()) {
      const rule = ruleOf(method, config?.listedAs ?? url);
      const route = { method, url, ...rule };
      if (rule) log.debug({ route }, `${method} ${url} needs ${rule.needs}`);
      else log.warn({ route }, `${method} ${url} is closed, because the route table lacks it`);
    }
  });
}
