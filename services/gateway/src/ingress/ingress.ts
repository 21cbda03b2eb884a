import type { IncomingMessage, ServerResponse } from "node:http";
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
import { type Addressable, channelAt, displayName, isFlow, isRetiring } from "@millrace/model";
import type { BodyBudget, ReadinessProbe } from "@millrace/runtime";
import { causeOf, type Mesh, type Published, pack, type Store } from "@millrace/store";
import type { Shortcut } from "../http/app.ts";
import { type BodyLimit, headersOf, readBody } from "../http/body.ts";
import { headersFor, toApiError } from "../http/failure.ts";
import { type Access, ingressGuard } from "../http/guard.ts";
import { notFound } from "../resources/read/lookup.ts";
import { idempotencyKeyOf, messageIdsOf } from "./idempotency.ts";

const ALLOW = "POST, OPTIONS";
const ACCEPTED = { allow: ALLOW, "content-length": 0 };
const OFFER = { ...ACCEPTED, "webhook-allowed-origin": "*", "webhook-allowed-rate": "*" };

const ADDRESS = /^\/(channels|brokers|sequences|parallels)\/([^/?]+)\/([^/?]+)\/?(?:\?|$)/;
const KIND_AT: Readonly<Record<string, Addressable["kind"]>> = {
  channels: "Channel",
  brokers: "Broker",
  sequences: "Sequence",
  parallels: "Parallel",
};

export type OnAnswer = (to: Addressable, status: number) => void;

/**
 * Takes events over HTTP, and answers 202 only once JetStream has stored them. It comes before
 * fastify, whose router and hooks would cost a twentieth of a hop.
 */
export function ingress(
  { store, log }: Mesh,
  access: Access & { readonly probe: ReadinessProbe },
  budget: BodyBudget,
  onAnswer: OnAnswer,
): Shortcut {
  const guard = ingressGuard(access);

  async function answer(
    to: Addressable,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    try {
      guard?.(request);
      if (request.method !== "POST" && request.method !== "OPTIONS") {
        throw new ApiError(405, "events are sent with POST");
      }
      if (!exists(store, to) || !channelAt(store.resources, to)) {
        await confirmExists(store, to, access.probe);
      }
      if (request.method === "OPTIONS") return void response.writeHead(200, OFFER).end();
      await budget.during((reserve) => accept(store, to, request, reserve));
      response.writeHead(202, ACCEPTED).end();
    } catch (error) {
      const failure = toApiError(error, log);
      const headers = {
        ...headersFor(failure),
        allow: ALLOW,
        "content-type": "text/plain; charset=utf-8",
      };
      response.writeHead(failure.code, headers).end(`${failure.message}\n`);
    }
    if (request.method === "POST") onAnswer(to, response.statusCode);
  }

  return (request, response) => {
    const to = addressAt(request.url ?? "");
    if (to) void answer(to, request, response);
    return to !== undefined;
  };
}

/** A name holds nothing that needs an escape, so one that has any names nothing. */
function addressAt(url: string): Addressable | undefined {
  const [, plural = "", namespace = "", name = ""] = ADDRESS.exec(url) ?? [];
  const kind = KIND_AT[plural];
  return kind && { kind, namespace, name };
}

function exists({ resources }: Store, to: Addressable): boolean {
  const resource = resources.get(to);
  return resource !== undefined && !isRetiring(resource);
}

/** Another gateway may have stored it a moment ago. */
async function confirmExists(store: Store, to: Addressable, probe: ReadinessProbe): Promise<void> {
  // Until the gateway is ready, its own manifests may yet bring it, and a producer gives up on 404.
  const problem = probe();
  await store.resources.sync();
  if (exists(store, to)) return;
  if (problem === undefined) throw notFound(to);
  throw new ApiError(
    503,
    `${displayName(to)} is not there, and the gateway is not ready: ${problem}`,
  );
}

async function accept(
  store: Store,
  to: Addressable,
  request: IncomingMessage,
  reserve: BodyLimit["reserve"],
): Promise<void> {
  const headers = headersOf(request);
  const key = idempotencyKeyOf(headers);
  const events = await readEvents(store, request, headers, reserve);
  const meta = { carried: carriedHeaders(headers), hops: 0 };
  const subject = store.layout.address(to);
  const idAt = key === undefined ? undefined : messageIdsOf(subject, key);
  const uid = channelAt(store.resources, to)?.metadata.uid;

  const results = await Promise.all(
    events.map((event, index) => {
      const message = pack(event, meta);
      return store.writer.publish({ uid, subject, message, id: idAt?.(index), isNew: true });
    }),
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
  const body = await readBody(request, headers, limit);

  const reading = isBatch ? fromHttpBatch(body, sizes) : fromHttp({ headers, body }, sizes);
  if (reading.kind === "event") return [reading.event];
  if (reading.kind === "events") return reading.events;
  throw new ApiError(reading.kind === "tooLarge" ? 413 : 400, reading.message);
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
