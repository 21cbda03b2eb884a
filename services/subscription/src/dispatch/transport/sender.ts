import { setTimeout as sleep } from "node:timers/promises";
import {
  type CloudEvent,
  type HeaderList,
  isEncoded,
  type Message,
  toHttp,
  toJson,
  toNats,
} from "@millrace/events";
import { channelAt, displayName, type Route, type Target, uriOf } from "@millrace/model";
import { type EnvelopeMeta, causeOf, pack, type Store, withOrigin } from "@millrace/store";
import { type Call, isSuccess, type Response, UNWANTED_BODY_BYTES } from "./call.ts";
import { HttpCaller, type HttpOptions } from "./http.ts";
import { NatsCaller } from "./nats.ts";
import { decodeResponse } from "./response-body.ts";
import { type CredentialsByTarget, withCredentials } from "./credentials.ts";
import type { OpenCalls } from "../observe/open-calls.ts";
import { finalFailure, type SendFailure, failureOf } from "../failure/send-failure.ts";

/** One event on its way to one target. */
export interface SendRequest {
  readonly event: CloudEvent;
  readonly meta: EnvelopeMeta;
  /** The same on every attempt, so that a channel stores the event once. */
  readonly key: string;
  /** For a service outside. It is the same on a replay too, which a channel must not drop. */
  readonly idempotencyKey: string;
  readonly route: Route;
  readonly credentials: CredentialsByTarget;
  /** Whether waiting for a channel has become pointless, as after a change of policy. */
  readonly isOutdated: () => boolean;
  /** Learns of each call to a service outside, so that one that hangs is noticed. */
  readonly openCalls?: OpenCalls;
}

/** How a service outside the mesh is asked, and how much of its answer is read. */
interface SendOptions extends Pick<Call, "bodyLimit" | "reserve"> {
  readonly headers: HeaderList;
}

/** For a reply address or a sink, whose answer is of no use. */
export function ignoringBody(namespace: string): SendOptions {
  return { headers: [["kn-namespace", namespace]], bodyLimit: () => UNWANTED_BODY_BYTES };
}

type Outside = Exclude<Target, { kind: "mesh" }>;

export type SendResult =
  | {
      readonly kind: "accepted";
      readonly response?: Response;
      /** There was somewhere to pass a reply on to, and no reply. */
      readonly endedEarly?: boolean;
    }
  /** Neither delivered nor failed: the whole delivery is to start again. */
  | { readonly kind: "interrupted" }
  | SendFailure;

const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 1_000;

/** Sends events to subscribers, reply addresses and sinks, inside the mesh or outside it. */
export class Sender {
  readonly #store: Store;
  readonly #http: HttpCaller;
  readonly #nats: NatsCaller;

  constructor(store: Store, http: HttpOptions) {
    this.#store = store;
    this.#http = new HttpCaller(http);
    this.#nats = new NatsCaller(store.jetStream.client);
  }

  /** As `knativeerrordest` shows it. */
  addressOf(target: Target): string {
    return target.kind === "mesh" ? `nats:${this.#store.layout.address(target.to)}` : uriOf(target);
  }

  send(target: Target, request: SendRequest, options: SendOptions): Promise<SendResult> {
    return target.kind === "mesh"
      ? this.#publish(target, request)
      : this.#call(target, request, options);
  }

  /** Breaks off any call that is still under way. */
  async close(): Promise<void> {
    this.#nats.close();
    await this.#http.close();
  }

  async #call(target: Outside, request: SendRequest, options: SendOptions): Promise<SendResult> {
    const { headers, bodyLimit, reserve } = options;
    const message = requestOf(target, request, headers);
    const call = { message, timeoutMs: request.route.timeoutMs, bodyLimit, reserve };
    const open = request.openCalls?.open(target, Date.now());
    const answer = await (target.kind === "http"
      ? this.#http.post(target, call)
      : this.#nats.request(target.subject, call));

    const isTaken = answer?.kind === "response" && isSuccess(answer.status);
    if (open) request.openCalls?.close(open, isTaken, Date.now());

    if (answer === undefined) return { kind: "interrupted" };
    const isCompressed = answer.kind === "response" && isEncoded(answer.headers);
    const result = isCompressed ? await decodeResponse(answer, call) : answer;
    if (isTaken && result.kind === "response") return { kind: "accepted", response: result };
    return failureOf(result, uriOf(target), Date.now());
  }

  /** Waits while the channel is not open yet or NATS is away, since neither is the event's fault. */
  async #publish(target: Target & { kind: "mesh" }, request: SendRequest): Promise<SendResult> {
    const { layout, resources, writer } = this.#store;
    const { to, brokerUid } = target;
    const subject = brokerUid ? layout.consumerSubject(brokerUid, brokerUid) : layout.address(to);
    const message = withOrigin(pack(request.event, request.meta), request.key);
    const refusal = (code: number, why: string): SendFailure =>
      finalFailure("status", this.addressOf(target), code, `${displayName(target.to)} ${why}`);

    let fullSince: number | undefined;
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      const uid = brokerUid ?? channelAt(resources, to)?.metadata.uid;
      const result = await writer.publish({ uid, subject, message, id: request.key });
      const { kind } = result;
      if (kind === "stored") return { kind: "accepted" };
      if (kind === "tooLarge") return refusal(413, "takes no message this large");
      if (kind === "full") {
        fullSince ??= performance.now();
        if (performance.now() - fullSince >= request.route.timeoutMs) {
          const limit =
            result.bound === "limit" ? "--max-backlog or --max-backlog-bytes" : causeOf(result);
          return refusal(429, `is full (${limit})`);
        }
      }
      await sleep(waitMs);
      if (request.isOutdated()) return { kind: "interrupted" };
    }
  }
}

function requestOf(target: Outside, request: SendRequest, own: HeaderList): Message {
  const { event, meta, route, idempotencyKey } = request;
  const { headers, body } = encode(event, target, route);
  // NATS clients look headers up by their exact spelling.
  const keyed = ["Idempotency-Key", idempotencyKey] as const;
  const message = { headers: [...headers, ...meta.carried, ...own, keyed], body };
  const credentials = request.credentials.get(target);
  return credentials ? withCredentials(message, credentials, idempotencyKey, new Date()) : message;
}

function encode(event: CloudEvent, target: Outside, { format }: Route): Message {
  if (target.kind === "http") return toHttp(event, format);
  if (format === "binary") return toNats(event);
  const headers = [["Content-Type", "application/cloudevents+json"]] as const;
  return { headers, body: Buffer.from(toJson(event)) };
}
