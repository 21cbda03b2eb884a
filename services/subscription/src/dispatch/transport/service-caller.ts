import {
  type CloudEvent,
  type HeaderList,
  isEncoded,
  type Message,
  toHttp,
  toJson,
  toNats,
} from "@millrace/events";
import { type Conduct, uriOf } from "@millrace/model";
import type { NatsClient } from "@millrace/store";
import { failureOf, isAccepted } from "../failure/send-failure.ts";
import { type Call, type CallResult, overriding } from "./call.ts";
import type { Outside, ResolvedCredentials } from "./credentials.ts";
import type { HttpCaller } from "./http.ts";
import { NatsCaller } from "./nats.ts";
import type { TokenSource } from "./oauth2.ts";
import { decodeResponse } from "./response-body.ts";
import type { SendOptions, SendRequest, SendResult } from "./send.ts";
import { withCredentials } from "./signing.ts";
import type { Token } from "./token-request.ts";

/** Undefined if the call was broken off for a reason that says nothing about the service. */
type Answer = CallResult | undefined;

/** Calls services outside the mesh, over HTTP or NATS, and classifies their answers. */
export class ServiceCaller {
  readonly #http: HttpCaller;
  readonly #nats: NatsCaller;

  constructor(http: HttpCaller, client: NatsClient) {
    this.#http = http;
    this.#nats = new NatsCaller(client);
  }

  async call(target: Outside, request: SendRequest, options: SendOptions): Promise<SendResult> {
    const { headers, bodyLimit, reserve, needsBody, statuses } = options;
    const credentials = request.credentials.get(target);
    const call: Call = {
      message: messageOf(target, request, headers, credentials),
      plain: request.plain,
      timeoutMs: request.route.timeoutMs,
      bodyLimit,
      reserve,
      needsBody,
    };
    const open = request.openCalls?.open(target, Date.now());
    const answer = await (credentials?.tokens
      ? this.#sendWithToken(credentials.target, call, credentials.tokens)
      : this.#send(credentials?.target ?? target, call));

    const isTaken = answer?.kind === "response" && isAccepted(answer.status, statuses);
    if (open) request.openCalls?.close(open, isTaken, Date.now());

    if (answer === undefined) return { kind: "interrupted" };
    const isCompressed = answer.kind === "response" && isEncoded(answer.headers);
    const result = isCompressed ? await decodeResponse(answer, call) : answer;
    if (isTaken && result.kind === "response") return { kind: "accepted", response: result };
    const shown = target.secretUrl ? withoutAddress(result) : result;
    return failureOf(shown, uriOf(target), Date.now(), statuses);
  }

  /** Breaks off any call that is still under way. */
  async close(): Promise<void> {
    this.#nats.close();
    await this.#http.close();
  }

  #send(target: Outside, call: Call): Promise<Answer> {
    return target.kind === "http"
      ? this.#http.send(target, call)
      : this.#nats.request(target.subject, call);
  }

  /**
   * After a 401, repeats the call once with a new token. If none can be had, the delivery starts
   * again and uses no attempt, and the guard then holds it until there is a token.
   */
  async #sendWithToken(target: Outside, call: Call, tokens: TokenSource): Promise<Answer> {
    const send = ({ value }: Token): Promise<Answer> => {
      const headers = overriding(call.message.headers, [["Authorization", `Bearer ${value}`]]);
      return this.#send(target, { ...call, message: { headers, body: call.message.body } });
    };
    const token = await tokens.get();
    if ("problem" in token) return undefined;
    const answer = await send(token);
    if (answer?.kind !== "response" || answer.status !== 401) return answer;
    const replacement = await tokens.replace(token);
    return "problem" in replacement ? undefined : send(replacement);
  }
}

/** Node's network errors name the host. This keeps only their code, such as ECONNREFUSED. */
function withoutAddress(result: CallResult): CallResult {
  if (result.kind !== "network") return result;
  return { ...result, cause: result.code ?? "the connection failed" };
}

function messageOf(
  target: Outside,
  request: SendRequest,
  own: HeaderList,
  credentials: ResolvedCredentials | undefined,
): Message {
  const { event, plain, meta, run, route, idempotencyKey } = request;
  // NATS clients look headers up by their exact spelling.
  const keyed = ["Idempotency-Key", idempotencyKey] as const;
  const { headers, body } = plain ?? encode(event, target, route);
  const following: HeaderList = run ? [...meta.carried, ["Run-Id", run]] : meta.carried;
  const all = plain
    ? [...overriding(following, headers), keyed]
    : [...headers, ...following, ...own, keyed];
  const message = { headers: all, body };
  return credentials ? withCredentials(message, credentials, idempotencyKey, new Date()) : message;
}

function encode(event: CloudEvent, target: Outside, { format }: Conduct): Message {
  if (target.kind === "http") return toHttp(event, format);
  if (format === "binary") return toNats(event);
  const headers = [["Content-Type", "application/cloudevents+json"]] as const;
  return { headers, body: Buffer.from(toJson(event)) };
}
