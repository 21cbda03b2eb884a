import { EventEmitter } from "node:events";
import type { HeaderList } from "@millrace/events";
import { TransientMap } from "@millrace/runtime";
import { createInbox, type Msg, type NatsConnection } from "@nats-io/transport-node";
import { statusOf } from "./headers.ts";
import { outgoingHeaders } from "./library-internals.ts";

export type RequestFailure = "disconnected" | "timeout" | "noResponders" | "tooLarge";

interface Outgoing {
  readonly subject: string;
  readonly body: Uint8Array | string;
  readonly headers?: HeaderList;
  readonly reply?: string;
}

interface PendingRequest {
  readonly resolve: (answer: Msg | RequestFailure) => void;
  readonly deadline: number;
}

const REQUEST_TIMEOUT_MS = 5_000;
const SWEEP_MS = 250;

/**
 * Wraps the NATS connection for the path that events take. It writes to the socket once for each
 * turn of the event loop, and all its requests share one inbox and one timer. Together, these about
 * double the number of events that one core can relay.
 */
export class NatsClient extends EventEmitter<{ reconnect: [] }> {
  readonly nats: NatsConnection;
  readonly #inboxPrefix: string;
  readonly #inbox: string;
  readonly #pending = new TransientMap<number, PendingRequest>();
  #outgoing: Outgoing[] = [];
  #requests = 0;
  #connected = true;
  #disconnections = 0;

  constructor(nats: NatsConnection, inboxPrefix: string) {
    super();
    this.setMaxListeners(0);
    this.nats = nats;
    this.#inboxPrefix = inboxPrefix;
    this.#inbox = this.newInbox();
    nats.subscribe(`${this.#inbox}.*`, {
      callback: (error, answer) => {
        if (error) return;
        this.#resolve(
          this.#numberOf(answer.subject),
          statusOf(answer) === 503 ? "noResponders" : answer,
        );
      },
    });
    void this.#followStatus();
  }

  get connected(): boolean {
    return this.#connected;
  }

  /**
   * Rises each time that the connection breaks. The server may then have restarted, so what was
   * read from it in an earlier epoch may no longer be true.
   */
  get epoch(): number {
    return this.#disconnections;
  }

  newInbox(): string {
    return createInbox(this.#inboxPrefix);
  }

  /**
   * Publishes a message without headers. Any answer goes to `reply`, which the caller listens on.
   */
  send(subject: string, body: Uint8Array | string, reply?: string): void {
    this.#enqueue({ subject, body, headers: undefined, reply });
  }

  /** Publishes a message with headers, and asks for no answer. */
  publish(subject: string, body: Uint8Array, headers: HeaderList): void {
    this.#enqueue({ subject, body, headers, reply: undefined });
  }

  /** Resolves to the answer, or to the reason why there is none. It never rejects. */
  request(
    subject: string,
    body: Uint8Array | string,
    headers?: HeaderList,
    timeoutMs = REQUEST_TIMEOUT_MS,
  ): Promise<Msg | RequestFailure> {
    if (!this.#connected) return Promise.resolve("disconnected");
    return new Promise((resolve) => {
      const reply = `${this.#inbox}.${++this.#requests}`;
      this.#pending.set(this.#requests, { resolve, deadline: performance.now() + timeoutMs });
      this.#enqueue({ subject, body, headers, reply });
    });
  }

  /** Passes the queued messages to nats.js now, rather than at the end of the event loop's turn. */
  flush(): void {
    const outgoing = this.#outgoing;
    this.#outgoing = [];
    for (const { subject, body, headers, reply } of outgoing) {
      try {
        this.nats.publish(subject, body, {
          reply,
          headers: headers && outgoingHeaders(headers),
        });
      } catch {
        // nats.js throws if the connection is closed, or the message is larger than `max_payload`.
        const closed = this.nats.isClosed() || this.nats.isDraining();
        if (reply?.startsWith(this.#inbox))
          this.#resolve(this.#numberOf(reply), closed ? "disconnected" : "tooLarge");
      }
    }
  }

  #enqueue(message: Outgoing): void {
    if (this.#outgoing.push(message) === 1) setImmediate(() => this.flush());
  }

  #numberOf(reply: string): number {
    return Number(reply.slice(this.#inbox.length + 1));
  }

  #resolve(request: number, answer: Msg | RequestFailure): void {
    this.#pending.get(request)?.resolve(answer);
    this.#pending.delete(request);
  }

  #expire(): void {
    const now = performance.now();
    for (const [request, { deadline }] of this.#pending.entries()) {
      if (deadline <= now) this.#resolve(request, "timeout");
    }
  }

  async #followStatus(): Promise<void> {
    const sweep = setInterval(() => this.#expire(), SWEEP_MS);
    for await (const { type } of this.nats.status()) {
      if (type === "disconnect") this.#disconnected();
      if (type === "reconnect") {
        this.#connected = true;
        this.emit("reconnect");
      }
    }
    clearInterval(sweep);
    this.#disconnected();
  }

  /** Fails all pending requests at once, since their answers were lost with the socket. */
  #disconnected(): void {
    this.#connected = false;
    this.#disconnections++;
    for (const [request] of this.#pending.entries()) this.#resolve(request, "disconnected");
  }
}

/**
 * Parses one of JetStream's JSON answers. Any other subscriber to the subject can answer too, and
 * sooner, so an answer that is not JSON is read as an empty object.
 */
export function readAnswer<Answer>(answer: Msg): Partial<Answer> {
  try {
    return answer.json<Answer | null>() ?? {};
  } catch {
    return {};
  }
}
