import type { IncomingMessage, ServerResponse } from "node:http";
import { ApiError } from "@millrace/api";
import type { Addressable, ResourceName } from "@millrace/model";
import type { BodyBudget, ReadinessProbe } from "@millrace/runtime";
import type { Mesh } from "@millrace/store";
import type { Credentials } from "../access/guard.ts";
import { INGRESS_ROUTES } from "../access/route-table.ts";
import type { FastPath } from "../http/app.ts";
import { headersFor, toApiError } from "../http/failure.ts";
import { authenticator } from "./authenticate.ts";
import { decode } from "./decode.ts";
import { publish } from "./publish.ts";
import { checkOpen, confirmExists, isCached, resolveAddress } from "./resolve.ts";

const ALLOW = "POST, OPTIONS";
const ACCEPTED = { allow: ALLOW, "content-length": 0 };
/** The answer to the validation request of the CloudEvents webhook specification. */
const HANDSHAKE = { ...ACCEPTED, "webhook-allowed-origin": "*", "webhook-allowed-rate": "*" };

export type OnAnswer = (to: ResourceName, status: number) => void;

/**
 * Takes events over HTTP, in four stages: resolve, authenticate, decode and publish. A stage refuses
 * a request by throwing an `ApiError`. The answer is 202 only once JetStream has stored every event.
 *
 * Ingress runs ahead of Fastify, whose router and hooks would add about 5% to the cost of a hop.
 */
export function ingress(
  { store, log }: Mesh,
  access: Credentials & { readonly probe: ReadinessProbe },
  budget: BodyBudget,
  onAnswer: OnAnswer,
): FastPath {
  const authenticate = authenticator(access, INGRESS_ROUTES.events);

  function handle(request: IncomingMessage, response: ServerResponse): boolean {
    const to = resolveAddress(request.url ?? "");
    if (to) void answer(to, request, response);
    return to !== undefined;
  }

  async function answer(
    to: Addressable,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    try {
      const keyOwner = authenticate?.(request, to);
      if (request.method !== "POST" && request.method !== "OPTIONS") {
        throw new ApiError(405, "events are sent with POST");
      }
      // This follows authentication, so that a caller without the token cannot learn what exists.
      if (!isCached(store, to)) await confirmExists(store, to, access.probe);
      checkOpen(store, to);
      if (request.method === "OPTIONS") return void response.writeHead(200, HANDSHAKE).end();

      const receipt = await budget.during(async (reserve) =>
        publish(store, to, await decode(store, request, reserve), keyOwner),
      );
      response.writeHead(202, Object.assign(receipt, ACCEPTED)).end();
    } catch (error) {
      refuse(response, toApiError(error, log), { allow: ALLOW });
    }
    if (request.method === "POST") onAnswer(to, response.statusCode);
  }

  return handle;
}

export function refuse(
  response: ServerResponse,
  failure: ApiError,
  more: Readonly<Record<string, string>>,
): void {
  const headers = {
    ...headersFor(failure),
    ...more,
    "content-type": "text/plain; charset=utf-8",
  };
  response.writeHead(failure.code, headers).end(`${failure.message}\n`);
}
