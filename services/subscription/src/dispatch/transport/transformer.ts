import {
  type CloudEvent,
  claimsToBeEvent,
  type EventLimits,
  fromHttp,
  fromJson,
  fromNats,
  largestBodyBytes,
  NO_BODY,
} from "@millrace/events";
import {
  compile,
  type Evaluation,
  type Evaluator,
  ExpressionError,
  eventInput,
  type Input,
  type Program,
} from "@millrace/expressions";
import {
  displayName,
  finalTargetOf,
  type Target,
  type TransformTarget,
  uriOf,
} from "@millrace/model";
import { headerValue } from "@millrace/store";
import { expressionFailure } from "../failure/send-failure.ts";
import type { PlainRequest, Response } from "./call.ts";
import { redactResponse } from "./redact.ts";
import { bodyAsJson } from "./response-body.ts";
import type { SendOptions, SendRequest, SendResult } from "./send.ts";

type Send = (target: Target, request: SendRequest, options: SendOptions) => Promise<SendResult>;

/** What an expression made: an event, or plain JSON if its value has no `specversion`. */
interface Output {
  readonly body: Buffer;
  readonly event: CloudEvent | undefined;
}

interface Programs {
  readonly request: Program<Output>;
  readonly reply: Program<Output> | undefined;
}

/**
 * Stands in for the service that Knative runs for each EventTransform. It answers as that service
 * would, so the rest of a delivery treats a transform like any other subscriber.
 */
export class Transformer {
  readonly #evaluator: Pick<Evaluator, "evaluate">;
  readonly #limits: () => EventLimits;
  readonly #send: Send;
  readonly #programs = new WeakMap<TransformTarget, Programs>();

  constructor(evaluator: Pick<Evaluator, "evaluate">, limits: () => EventLimits, send: Send) {
    this.#evaluator = evaluator;
    this.#limits = limits;
    this.#send = send;
  }

  async send(
    target: TransformTarget,
    request: SendRequest,
    options: SendOptions,
  ): Promise<SendResult> {
    const programs = this.#programsOf(target);
    const { owner, isPermitted, isOutdated } = request;
    // Only an earlier transform sends plain JSON here.
    const root = request.plain
      ? { json: Buffer.from(request.plain.body).toString() }
      : eventInput(request.event);
    const isWanted = (): boolean => isPermitted() && !isOutdated();
    const made = await this.#evaluator.evaluate(programs.request, {
      owner,
      scope: { root },
      isWanted,
    });
    if (made.kind !== "evaluated") return expressionFailure(made, uriOf(target));
    if (!isPermitted()) return { kind: "interrupted" };
    if (target.sink === undefined) return { kind: "accepted", response: responseOf(made.result) };

    const { event, body } = made.result;
    const onward = event
      ? { ...request, event, plain: undefined }
      : { ...request, plain: plainJson(body) };
    const sent = await this.#send(
      target.sink,
      onward,
      programs.reply ? this.#readingAll(options) : options,
    );
    if (sent.kind !== "accepted" || sent.response === undefined) return sent;
    if (target.reply?.discard) return { kind: "accepted", response: emptied(sent.response) };
    if (programs.reply === undefined) return sent;

    const response = redactResponse(sent.response, request.credentials.get(finalTargetOf(target)));
    const reply = await this.#transformReply(programs.reply, response, owner);
    if (reply.kind !== "evaluated") return expressionFailure(reply, uriOf(target));
    return { kind: "accepted", response: reply.result };
  }

  async #transformReply(
    program: Program<Output>,
    response: Response,
    owner: string,
  ): Promise<Evaluation<Response>> {
    const root = this.#inputOf(response);
    if (root === undefined) return { kind: "evaluated", result: emptied(response) };
    if ("problem" in root) {
      return {
        kind: "failed",
        message: `reply.jsonata.expression: the sink's answer ${root.problem}`,
      };
    }
    // This is wanted even after a pause, since the sink's call would otherwise be repeated.
    const made = await this.#evaluator.evaluate(program, { owner, scope: { root } });
    return made.kind === "evaluated" ? { ...made, result: responseOf(made.result) } : made;
  }

  /** The event in the sink's answer, or else its body. Undefined if the answer is empty. */
  #inputOf(response: Response): Input | { readonly problem: string } | undefined {
    const isWhole = !response.truncated && !response.undecodable && !response.withheld;
    if (isWhole && claimsToBeEvent(response.headers)) {
      const reading = (response.transport === "http" ? fromHttp : fromNats)(
        response,
        this.#limits(),
      );
      if (reading.kind === "event") return eventInput(reading.event);
      return { problem: `is no valid event: ${reading.message}` };
    }
    const body = bodyAsJson(response);
    if (body.kind !== "json") return body;
    return response.body.length === 0 ? undefined : { json: body.json };
  }

  #readingAll(options: SendOptions): SendOptions {
    return {
      ...options,
      needsBody: true,
      bodyLimit: (_status, headers) =>
        largestBodyBytes(headerValue(headers, "content-type"), this.#limits()),
    };
  }

  #programsOf(target: TransformTarget): Programs {
    const known = this.#programs.get(target);
    if (known) return known;
    const name = displayName({ kind: "EventTransform", name: target.name });
    const replySource = target.reply?.jsonata?.expression;
    const sink = target.sink?.kind === "mesh" ? displayName(target.sink.to) : undefined;
    const programs = {
      request: this.#compile(`jsonata.expression of ${name}`, target.expression, sink),
      reply:
        replySource === undefined
          ? undefined
          : this.#compile(`reply.jsonata.expression of ${name}`, replySource, undefined),
    };
    this.#programs.set(target, programs);
    return programs;
  }

  /** `meshSink` names the sink, if that is one which takes nothing but events. */
  #compile(field: string, source: string, meshSink: string | undefined): Program<Output> {
    const refuse = (cause: string): never => {
      throw new ExpressionError({ field, source }, cause);
    };
    return compile((compiler) => {
      const render = compiler.value(field, source);
      return (values) => {
        const json = render(values);
        const body = Buffer.from(json);
        if (JSON.parse(json)?.specversion === undefined) {
          if (meshSink) refuse(`its value has no "specversion", and ${meshSink} takes only events`);
          return { body, event: undefined };
        }
        const reading = fromJson(body, this.#limits());
        if (reading.kind === "event") return { body, event: reading.event };
        return refuse(`its value is no valid event: ${reading.message}`);
      };
    });
  }
}

function plainJson(body: Buffer): PlainRequest {
  const headers = [["Content-Type", "application/json"]] as const;
  return { method: "POST", path: "", query: "", headers, body };
}

function responseOf({ body, event }: Output): Response {
  const headers = [
    ["content-type", event ? "application/cloudevents+json" : "application/json"],
  ] as const;
  return { kind: "response", transport: "http", status: 200, headers, body, truncated: false };
}

function emptied({ transport, status }: Response): Response {
  return { kind: "response", transport, status, headers: [], body: NO_BODY, truncated: false };
}
