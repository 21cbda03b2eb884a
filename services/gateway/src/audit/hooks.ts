import type { Mesh } from "@millrace/store";
import type { FastifyInstance, RouteHandlerMethod } from "fastify";
import { ruleFor } from "../access/guard.ts";
import { AccessDenied } from "../access/rights.ts";
import { ruleOf } from "../access/route-table.ts";
import { Change } from "./change.ts";
import { refusalOf } from "./refusal.ts";
import { Trail } from "./trail.ts";

declare module "fastify" {
  interface FastifyRequest {
    /** Set only on routes that have a verb in the route table. */
    change: Change;
  }
}

/**
 * Records each request to a route that has a verb in the route table, and each refusal of a known
 * token. Call it before routes are added. A route that does not describe its change is still recorded.
 */
export function auditRequests(app: FastifyInstance, mesh: Mesh): Trail {
  const trail = new Trail(mesh);
  app.decorateRequest("change");

  app.addHook("onRoute", (route) => {
    const hasVerb = [route.method].flat().some((method) => ruleOf(method, route.url)?.verb);
    if (hasVerb) route.handler = recorded(route.handler, trail);
  });

  app.addHook("onError", async (request, _reply, error) => {
    if (!(error instanceof AccessDenied)) return;
    const rule = ruleFor(request);
    const verb = rule?.verb ?? (rule?.needs === "read" ? "read" : "write");
    await trail.record(await refusalOf(request, verb));
  });
  return trail;
}

/** Wraps the handler, because Fastify's later hooks are skipped if the client has gone. */
function recorded(handler: RouteHandlerMethod, trail: Trail): RouteHandlerMethod {
  return function (request, reply) {
    const verb = ruleFor(request)?.verb ?? "write";
    request.change = new Change(request.caller.name, verb, (record) => trail.record(record));
    const handle = async (): Promise<unknown> => {
      try {
        const answer = await handler.call(this, request, reply);
        await request.change.end();
        return answer;
      } catch (error) {
        await request.change.end({ error });
        throw error;
      }
    };
    return trail.track(handle());
  };
}
