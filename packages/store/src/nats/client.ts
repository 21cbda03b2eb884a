import { EventEmitter } from "node:events";
import type { HeaderList } from "@millrace/events";
import { createInbox, type Msg, type NatsConnection } from "@nats-io/transport-node";
import { OutgoingHeaders, statusOf } from "./headers.ts";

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
 * The NATS connection as events use it. It writes once for each turn of the event loop, and all
 * requests share one inbox and one timer, which together about double what a core can relay.
 */
export class NatsClient extends EventEmitter<{ reconnect: [] }> {
  readonly nats: NatsConnection;
  readonly #inboxPrefix: string;
  readonly #inbox: string;
  readonly #pending = new Map<number, PendingRequest>();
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

  /** Rises each time that the connection breaks. What was read before may no longer be true. */
  get epoch(): number {
    return this.#disconnections;
  }

  newInbox(): string {
    return createInbox(this.#inboxPrefix);
  }

  send(subject: string, body: Uint8Array | string, reply?: string): void {
    this.#enqueue({ subject, body, headers: undefined, reply });
  }

  /** Asks for no answer. */
  publish(subject: string, body: Uint8Array, headers: HeaderList): void {
    this.#enqueue({ subject, body, headers, reply: undefined });
  }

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

  /** Hands what is queued to the client now, rather than at the end of this turn. */
  flush(): void {
    const outgoing = this.#outgoing;
    this.#outgoing = [];
    for (const { subject, body, headers, reply } of outgoing) {
      try {
        this.nats.publish(subject, body, {
          reply,
          headers: headers && new OutgoingHeaders(headers),
        });
      } catch {
        // The client throws for a closed connection, and for a message above max_payload.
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
    for (const [request, { deadline }] of this.#pending) {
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

  /** Answers in flight are gone with the socket, so nobody should wait out the timeout. */
  #disconnected(): void {
    this.#connected = false;
    this.#disconnections++;
    for (const request of this.#pending.keys()) this.#resolve(request, "disconnected");
  }
}

/** JetStream answers in JSON. But anyone who subscribes to the subject can answer, and sooner. */
export function readAnswer<Answer>(answer: Msg): Partial<Answer> {
  try {
    return answer.json<Answer | null>() ?? {};
  } catch {
    return {};
  }
}
