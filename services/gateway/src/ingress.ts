import type { IncomingMessage } from "node:http";
import { ApiError } from "@millrace/api";
import {
  type CloudEvent,
  carriedHeaders,
  dataSettingOf,
  fromHttp,
  fromHttpBatch,
  type HeaderList,
  httpMode,
  largestBodyBytes,
} from "@millrace/events";
import { type Addressable, displayName, isFlow, isRetiring, KINDS } from "@millrace/model";
import type { BodyBudget } from "@millrace/runtime";
import { causeOf, type Mesh, type Published, pack, type Store } from "@millrace/store";
import type { FastifyInstance } from "fastify";
import { type BodyLimit, readBody } from "./http/body.ts";
import { headersFor, toApiError } from "./http/failure.ts";
import { type Access, ingressGuard } from "./http/guard.ts";
import { idempotencyKeyOf, messageIdsOf } from "./idempotency.ts";
import { notFound } from "./resources/lookup.ts";

const ALLOW = "POST, OPTIONS";

interface Address {
  readonly Params: { readonly namespace: string; readonly name: string };
}

/** Takes events over HTTP, and answers 202 only once JetStream has stored them. */
export function ingressRoutes(
  app: FastifyInstance,
  { store, log }: Mesh,
  access: Access,
  budget: BodyBudget,
): void {
  const guard = ingressGuard(access);
  app.setErrorHandler((error, _request, reply) => {
    const failure = toApiError(error, log);
    reply.code(failure.code).headers({ ...headersFor(failure), allow: ALLOW });
    return reply.type("text/plain").send(`${failure.message}\n`);
  });

  for (const kind of ["Channel", "Broker", "Sequence", "Parallel"] as const) {
    const path = `/${KINDS[kind].plural}/:namespace/:name`;
    app.all<Address>(path, { config: { kind } }, async (request, reply) => {
      guard?.(request);
      const { namespace, name } = request.params;
      const to = { kind, namespace, name };
      if (request.method !== "POST" && request.method !== "OPTIONS") {
        throw new ApiError(405, "events are sent with POST");
      }
      if (!exists(store, to)) await confirmExists(store, to);
      reply.header("allow", ALLOW);
      if (request.method === "OPTIONS") {
        return reply.headers({ "webhook-allowed-origin": "*", "webhook-allowed-rate": "*" }).send();
      }
      await budget.during((reserve) => accept(store, to, request.raw, reserve));
      return reply.code(202).send();
    });
  }
}

function exists({ resources }: Store, to: Addressable): boolean {
  const resource = resources.get(to);
  return resource !== undefined && !isRetiring(resource);
}

/** Another gateway may have stored it a moment ago. */
async function confirmExists(store: Store, to: Addressable): Promise<void> {
  await store.resources.sync();
  if (!exists(store, to)) throw notFound(to);
}

async function accept(
  store: Store,
  to: Addressable,
  request: IncomingMessage,
  reserve: BodyLimit["reserve"],
): Promise<void> {
  const headers = pairs(request.rawHeaders);
  const key = idempotencyKeyOf(headers);
  const events = await readEvents(store, request, headers, reserve);
  const baggage = { carried: carriedHeaders(headers), hops: 0 };
  const subject = store.layout.address(to);
  const idAt = key === undefined ? undefined : messageIdsOf(subject, key);

  const results = await Promise.all(
    events.map((event, index) => store.publish(subject, pack(event, baggage), idAt?.(index))),
  );
  for (const result of results) {
    if (result.kind !== "stored") throw refusal(store, to, result);
  }
}

async function readEvents(
  { sizes, resources }: Store,
  request: IncomingMessage,
  headers: HeaderList,
  reserve: BodyLimit["reserve"],
): Promise<readonly CloudEvent[]> {
  const contentType = request.headers["content-type"];
  const isBatch = httpMode(contentType) === "batch";
  const limit = isBatch
    ? { bytes: resources.settings.maxBatchBytes, setting: "--max-batch-bytes", reserve }
    : { bytes: largestBodyBytes(contentType, sizes), setting: dataSettingOf(sizes), reserve };
  const body = await readBody(request, limit);

  const reading = isBatch ? fromHttpBatch(body, sizes) : fromHttp({ headers, body }, sizes);
  if (reading.kind === "event") return [reading.event];
  if (reading.kind === "events") return reading.events;
  throw new ApiError(reading.kind === "tooLarge" ? 413 : 400, reading.message);
}

function pairs(raw: readonly string[]): HeaderList {
  const headers: [string, string][] = [];
  for (let index = 0; index < raw.length; index += 2) {
    headers.push([raw[index] ?? "", raw[index + 1] ?? ""]);
  }
  return headers;
}

function refusal({ resources, sizes }: Store, to: Addressable, result: Published): ApiError {
  const name = displayName(to);
  if (result.kind === "tooLarge") {
    const { maxBacklogBytes } = resources.settings;
    const isTighter = maxBacklogBytes > 0 && maxBacklogBytes < sizes.messageBytes;
    const setting = isTighter ? "--max-backlog-bytes" : dataSettingOf(sizes);
    return new ApiError(413, `the event is larger than ${name} can store (${setting})`);
  }
  if (result.kind === "full" && result.bound === "limit") {
    const { maxBacklog, maxBacklogBytes } = resources.settings;
    const orBytes = maxBacklogBytes > 0 ? ` or ${maxBacklogBytes} bytes (--max-backlog-bytes)` : "";
    const limit = `${maxBacklog} waiting events (--max-backlog)${orBytes}`;
    return new ApiError(429, `${name} is full, at ${limit}${isFlow(to) ? " at its entry" : ""}`);
  }
  return new ApiError(503, `${name} cannot store events right now: ${causeOf(result)}`);
}
