import { ApiError, type Caller } from "@millrace/api";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { type Access, controlCallers } from "../http/access.ts";
import { checkRight } from "./rights.ts";
import { type Rule, ruleOf } from "./route-table.ts";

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

export function ruleFor({ method, routeOptions }: FastifyRequest): Rule | undefined {
  return ruleOf(method, routeOptions.config.listedAs ?? routeOptions.url ?? "");
}

/**
 * Checks every request to `app` against the route table, before its body is read. A known token
 * without the right is refused with `AccessDenied`, which an `onError` hook can see.
 */
export function guardRoutes(app: FastifyInstance, access: Access): void {
  const callerOf = controlCallers(access);
  app.decorateRequest("caller");
  app.addHook("onRequest", async (request) => {
    if (request.is404) return;
    const rule = ruleFor(request);
    if (rule === undefined) throw new ApiError(403, "this route is closed: no role is given it");
    if (rule.needs === "nothing") return;
    request.caller = callerOf(request);
    if (rule.needs !== "token") checkRight(request.caller, rule.needs);
  });
}
