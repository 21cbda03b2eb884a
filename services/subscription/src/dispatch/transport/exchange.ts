import { isEncoded, NO_BODY } from "@millrace/events";
import { messageOf } from "@millrace/runtime";
import { headerValue } from "@millrace/store";
import type { Dispatcher } from "undici";
import { type Call, type CallResult, isSuccess, type Response, startTimeout } from "./call.ts";
import { isStaleConnection } from "./stale-connection.ts";

const SMALL_BODY_BYTES = 64 * 1024;

/** These successes never carry a reply or data, so a fault in their body changes nothing. */
const BODILESS_SUCCESSES = new Set([202, 204, 205]);

/** Collects the answer to one HTTP call, within the call's time and its limit on the body. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #call: Call;
  readonly #resolve: (result: CallResult) => void;
  readonly #repeat: () => void;
  readonly #timer: NodeJS.Timeout;
  readonly #headers: [string, string][] = [];
  readonly #chunks: Buffer[] = [];
  #controller: Dispatcher.DispatchController | undefined;
  #abandoned = false;
  #status = 0;
  #bytes = 0;
  #limitBytes = 0;

  /** `repeat` sends the request again, on a new connection and to this same handler. */
  constructor(call: Call, resolve: (result: CallResult) => void, repeat: () => void) {
    this.#call = call;
    this.#resolve = resolve;
    this.#repeat = repeat;
    this.#timer = startTimeout(call, (timeout) => this.#abandon(this.#answerSoFar() ?? timeout));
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
      if (typeof value === "string") this.#headers.push([name, value]);
      else for (const each of value ?? []) this.#headers.push([name, each]);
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
      controller.pause();
      void reserve(this.#mostBodyBytes()).then(() => controller.resume());
    }
  }

  onResponseEnd(): void {
    this.#finish(this.#response(false));
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    if (this.#abandoned) return;
    if (isStaleConnection(error)) {
      this.#controller = undefined;
      return this.#repeat();
    }
    const { code } = error as NodeJS.ErrnoException;
    this.#finish(this.#answerSoFar() ?? { kind: "network", cause: messageOf(error), code });
  }

  /** The answer, if its status settles the call although its body broke off or never ended. */
  #answerSoFar(): Response | undefined {
    const needsBody = this.#call.needsBody ?? !BODILESS_SUCCESSES.has(this.#status);
    if (isSuccess(this.#status) && !needsBody) return { ...this.#response(false), body: NO_BODY };
    // `delivery.statuses` can make a success of such a status, and its body must not pass for whole.
    return this.#status >= 300 ? this.#response(this.#call.needsBody ?? false) : undefined;
  }

  /** The memory that the body may come to take, which a compressed one's length does not tell. */
  #mostBodyBytes(): number {
    const declared = Number(headerValue(this.#headers, "content-length"));
    const isKnown = declared > 0 && !isEncoded(this.#headers);
    return isKnown ? Math.min(declared, this.#limitBytes) : this.#limitBytes;
  }

  #response(truncated: boolean): Response {
    // Of a body that was cut, only the start is ever looked at.
    const kept = truncated ? Math.min(this.#bytes, SMALL_BODY_BYTES) : this.#bytes;
    const body = kept === 0 ? NO_BODY : Buffer.concat(this.#chunks, kept);
    const [status, headers] = [this.#status, this.#headers];
    return { kind: "response", transport: "http", status, headers, body, truncated };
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
