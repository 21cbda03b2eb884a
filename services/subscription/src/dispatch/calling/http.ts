import { createSecureContext, rootCertificates } from "node:tls";
import { NO_BODY } from "@millrace/events";
import type { Target } from "@millrace/model";
import { messageOf } from "@millrace/runtime";
import { headerValue } from "@millrace/store";
import { Agent, type Dispatcher } from "undici";
import { type Call, type CallResult, type Response, startTimeout } from "./call.ts";

type HttpTarget = Target & { kind: "http" };

/** What a target's URL comes to, worked out once for each policy. */
interface Line {
  readonly agent: Agent;
  readonly origin: string;
  readonly path: string;
}

const SMALL_BODY_BYTES = 64 * 1024;

const AGENT_OPTIONS = {
  // One timer of our own covers the whole attempt.
  headersTimeout: 0,
  bodyTimeout: 0,
  /** Room for the largest attributes, which Node's default of 16 KiB is not. */
  maxHeaderSize: 128 * 1024,
};

/** POSTs over kept-alive connections, and never follows a redirect. */
export class HttpCaller {
  /** By `CACerts`, so that a connection made under one trust is never used under another. */
  readonly #agents = new Map<string | undefined, Agent>([[undefined, new Agent(AGENT_OPTIONS)]]);
  readonly #lines = new WeakMap<HttpTarget, Line>();

  /** Uses `dispatch` because `fetch` would cost four fifths of the throughput. */
  post(target: HttpTarget, call: Call): Promise<CallResult> {
    return new Promise((resolve) => {
      const { agent, origin, path } = this.#lines.get(target) ?? this.#lineTo(target);
      const headers: string[] = [];
      for (const [name, value] of call.message.headers) headers.push(name, value);
      const request = { origin, path, method: "POST", headers, body: call.message.body };
      agent.dispatch(request, new Exchange(call, resolve));
    });
  }

  /** Breaks off any call that is still under way. */
  async close(): Promise<void> {
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }

  #lineTo(target: HttpTarget): Line {
    const { origin, pathname, search } = new URL(target.url);
    const line = { agent: this.#agentFor(target.caCerts), origin, path: pathname + search };
    this.#lines.set(target, line);
    return line;
  }

  #agentFor(caCerts: string | undefined): Agent {
    let agent = this.#agents.get(caCerts);
    if (agent === undefined) {
      const secureContext = createSecureContext({ ca: [...rootCertificates, caCerts ?? ""] });
      agent = new Agent({ ...AGENT_OPTIONS, connect: { secureContext } });
      this.#agents.set(caCerts, agent);
    }
    return agent;
  }
}

class Exchange implements Dispatcher.DispatchHandler {
  readonly #call: Call;
  readonly #resolve: (result: CallResult) => void;
  readonly #timer: NodeJS.Timeout;
  readonly #headers: [string, string][] = [];
  readonly #chunks: Buffer[] = [];
  #controller: Dispatcher.DispatchController | undefined;
  #abandoned = false;
  #status = 0;
  #bytes = 0;
  #limitBytes = 0;

  constructor(call: Call, resolve: (result: CallResult) => void) {
    this.#call = call;
    this.#resolve = resolve;
    this.#timer = startTimeout(call, (result) => this.#abandon(result));
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    // The time ran out while it was still connecting.
    if (this.#abandoned) controller.abort(new Error("abandoned"));
  }

  onResponseStart(
    _controller: Dispatcher.DispatchController,
    status: number,
    headers: Record<string, string | string[] | undefined>,
  ): void {
    if (status < 200) return;
    this.#status = status;
    for (const name in headers) {
      const value = headers[name];
      const first = Array.isArray(value) ? value[0] : value;
      if (first !== undefined) this.#headers.push([name, first]);
    }
    this.#limitBytes = this.#call.bodyLimit(status, this.#headers);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    const wasSmall = this.#bytes <= SMALL_BODY_BYTES;
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes > this.#limitBytes) return this.#abandon(this.#response(true));

    const { reserve } = this.#call;
    if (reserve && wasSmall && this.#bytes > SMALL_BODY_BYTES) {
      const declared = Number(headerValue(this.#headers, "content-length"));
      controller.pause();
      void reserve(Math.min(declared || Infinity, this.#limitBytes)).then(() =>
        controller.resume(),
      );
    }
  }

  onResponseEnd(): void {
    this.#finish(this.#response(false));
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.#finish({ kind: "network", cause: messageOf(error) });
  }

  #response(truncated: boolean): Response {
    // Of a body that was cut, only the start is ever looked at.
    const kept = truncated ? Math.min(this.#bytes, SMALL_BODY_BYTES) : this.#bytes;
    const body = kept === 0 ? NO_BODY : Buffer.concat(this.#chunks, kept);
    const [status, headers] = [this.#status, this.#headers];
    return { kind: "response", binding: "http", status, headers, body, truncated };
  }

  #abandon(result: CallResult): void {
    this.#abandoned = true;
    this.#finish(result);
    this.#controller?.abort(new Error("abandoned"));
  }

  /** The first result stands. */
  #finish(result: CallResult): void {
    clearTimeout(this.#timer);
    this.#chunks.length = 0;
    this.#resolve(result);
  }
}
