import type { HeaderList, Message } from "@millrace/events";
import { messageOf } from "@millrace/runtime";
import { DETAIL_BYTES } from "@millrace/store";
import { Agent, type Dispatcher } from "undici";

export interface Response extends Message {
  readonly kind: "response";
  readonly status: number;
  /** The body ran past what the caller would read, and was cut there. */
  readonly truncated: boolean;
}

export type CallResult =
  Response | { readonly kind: "network" | "timeout"; readonly cause: string };

export interface Call {
  readonly url: string;
  readonly message: Message;
  readonly timeoutMs: number;
  /** How much of this response's body is worth reading. */
  bodyLimit(status: number, headers: HeaderList): number;
  /** Waits until there is memory for this many bytes of it. Small bodies never ask. */
  readonly reserve?: (bytes: number) => Promise<void>;
}

const SMALL_BODY_BYTES = 64 * 1024;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Room for the largest attributes, which Node's default of 16 KiB is not. */
const HEADER_BYTES = 128 * 1024;

/** POSTs over kept-alive connections, and never follows a redirect. */
export class HttpCaller {
  // One timer of our own covers the whole attempt.
  readonly #agent = new Agent({ headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: HEADER_BYTES });

  /** Uses `dispatch` because `fetch` would cost four fifths of the throughput. */
  post(call: Call): Promise<CallResult> {
    return new Promise((resolve) => {
      const { origin, pathname, search } = new URL(call.url);
      const { headers, body } = call.message;
      const path = pathname + search;
      const request = { origin, path, method: "POST", headers: headers.flat(), body };
      this.#agent.dispatch(request, new Exchange(call, resolve));
    });
  }

  /** Breaks off any call that is still under way. */
  async close(): Promise<void> {
    await this.#agent.destroy();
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
    const onTimeout = (): void =>
      this.#abandon({ kind: "timeout", cause: `no whole response within ${call.timeoutMs} ms` });
    this.#timer = setTimeout(onTimeout, Math.min(call.timeoutMs, LONGEST_TIMER_MS));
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
    for (const [name, value] of Object.entries(headers)) {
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
      const declared = Number(this.#headers.find(([name]) => name === "content-length")?.[1]);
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
    // Of a body that was cut, only the start is ever shown.
    const body = Buffer.concat(this.#chunks, truncated ? DETAIL_BYTES : this.#bytes);
    return { kind: "response", status: this.#status, headers: this.#headers, body, truncated };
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
