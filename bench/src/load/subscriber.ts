import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { EVENT_HEADERS, type EventShape, template } from "./event.ts";
import { httpReader } from "./http-reader.ts";

export interface SubscriberBehaviour {
  readonly delayMs?: number;
  /** For one event in this many, each Subscription's first call fails. */
  readonly failEvery?: number;
  /** How many steps must have replied to an event before it arrives. */
  readonly replies?: number;
  /** How many Subscriptions must each have delivered an event before it arrives. */
  readonly subscriptions?: number;
}

export interface SubscriberListener {
  onEvent(id: number): void;
  onFailure(error: Error): void;
}

/**
 * The path of a step, followed by its index. A step's reply has the same id and size, and counts
 * the steps so far in its `source`. So each event proves that every step was called for it, and the
 * subscriber need remember nothing.
 */
export const STEP_PATH = "/step/";
/** The path of a Trigger, followed by its index, which is also that of the type that it takes. */
export const TRIGGER_PATH = "/trigger/";
/** The path of one of a Channel's several Subscriptions, followed by its index. */
export const SUBSCRIPTION_PATH = "/subscription/";

/** The path of a JSON API, followed by the event's id. Its answer has a body, for `result`. */
export const API_PATH = "/api/";

const API_CALL = `PUT ${API_PATH}`;
const SUBSCRIPTION_CALL = `POST ${SUBSCRIPTION_PATH}`;
const STEP_CALL = `POST ${STEP_PATH}`;
const STEPS_PASSED = /\r\nce-source: *\/bench\/(\d+)/i;
/** A plain request has no `ce-` headers, so it names its event in one of its own. */
const EVENT_ID = /\r\n(?:ce|event)-id: *(\d+)/i;
// Lets a relay keep its connections while the others take their turns.
const KEEP_ALIVE = "keep-alive: timeout=600\r\n";
const ACCEPTED = Buffer.from(`HTTP/1.1 202 Accepted\r\n${KEEP_ALIVE}content-length: 0\r\n\r\n`);
const FAILED = Buffer.from(`HTTP/1.1 503 Unavailable\r\n${KEEP_ALIVE}content-length: 0\r\n\r\n`);
const API_BODY = '{"id":"r-1042","status":"reserved"}';
const API_ANSWER = Buffer.from(
  `HTTP/1.1 200 OK\r\n${KEEP_ALIVE}content-type: application/json\r\n` +
    `content-length: ${API_BODY.length}\r\n\r\n${API_BODY}`,
);

function indexAfter(start: string, head: string): number | undefined {
  return head.startsWith(start) ? parseInt(head.slice(start.length)) : undefined;
}

/**
 * The HTTP service that one contender delivers to. An event has arrived once it is answered 202.
 */
export class Subscriber {
  listener: SubscriberListener | undefined;
  /** While this is set, every call fails. */
  isDown = false;
  readonly #shape: EventShape;
  readonly #behaviour: SubscriberBehaviour;
  readonly #server = createServer({ noDelay: true }, (socket) => this.#serve(socket));
  readonly #sockets = new Set<Socket>();
  readonly #failedOnce = new Set<string>();
  /** By event, the Subscriptions that have delivered it. Empty if there is only one. */
  readonly #deliveredBy = new Map<number, Set<number>>();
  /** By type, how the last call must start. Empty if there is only one type. */
  readonly #triggerCalls: readonly string[];

  private constructor(shape: EventShape, behaviour: SubscriberBehaviour) {
    this.#shape = shape;
    this.#behaviour = behaviour;
    const length = shape.types > 1 ? shape.types : 0;
    this.#triggerCalls = Array.from({ length }, (_, type) => `POST ${TRIGGER_PATH}${type} `);
  }

  static async start(shape: EventShape, behaviour: SubscriberBehaviour = {}): Promise<Subscriber> {
    const subscriber = new Subscriber(shape, behaviour);
    await once(subscriber.#server.listen(0, "127.0.0.1"), "listening");
    return subscriber;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #serve(socket: Socket): void {
    const { delayMs } = this.#behaviour;
    const replies: ((id: number) => Buffer)[] = [];

    const read = httpReader((head, bodyBytes) => {
      const idInPath = indexAfter(API_CALL, head);
      if (idInPath !== undefined) {
        socket.write(API_ANSWER);
        return this.listener?.onEvent(idInPath);
      }
      const id = Number(EVENT_ID.exec(head)?.[1]);
      const step = indexAfter(STEP_CALL, head);
      const subscription = indexAfter(SUBSCRIPTION_CALL, head) ?? 0;
      const fault = this.#faultIn(head, bodyBytes, id, step);
      if (fault) {
        this.listener?.onFailure(new Error(`event ${id} ${fault}`));
      } else if (step !== undefined) {
        const reply = (replies[step] ??= this.#replyTemplate(step + 1));
        socket.write(reply(id));
      } else if (this.#shouldFail(id, subscription)) socket.write(FAILED);
      else if (delayMs) setTimeout(() => this.#accept(socket, id, subscription), delayMs);
      else this.#accept(socket, id, subscription);
    });

    this.#sockets.add(socket);
    socket.on("data", read).on("close", () => this.#sockets.delete(socket));
    // A relay may close a connection. If that loses an event, the arrival counter reports it.
    socket.on("error", () => socket.destroy());
  }

  #faultIn(head: string, bodyBytes: number, id: number, step?: number): string | undefined {
    const { bytes, types } = this.#shape;
    if (bodyBytes !== bytes) return `has ${bodyBytes} bytes, not ${bytes}`;

    const due = step ?? this.#behaviour.replies ?? 0;
    const passed = due > 0 ? Number(STEPS_PASSED.exec(head)?.[1] ?? 0) : 0;
    if (passed !== due) return `has passed ${passed} steps, not ${due}`;

    const call = this.#triggerCalls[id % types];
    return call && !head.startsWith(call) ? `is for Trigger ${id % types} alone` : undefined;
  }

  #replyTemplate(stepsPassed: number): (id: number) => Buffer {
    const headers = EVENT_HEADERS.replace("/bench", `/bench/${stepsPassed}`);
    const length = `content-length: ${this.#shape.bytes}\r\n`;
    return template(`HTTP/1.1 200 OK\r\n${KEEP_ALIVE}${headers}${length}\r\n`, this.#shape);
  }

  #shouldFail(id: number, subscription: number): boolean {
    const { failEvery } = this.#behaviour;
    if (this.isDown) return true;
    if (!failEvery || (id + subscription) % failEvery !== 0) return false;
    const delivery = `${id} ${subscription}`;
    if (this.#failedOnce.delete(delivery)) return false;
    this.#failedOnce.add(delivery);
    return true;
  }

  #accept(socket: Socket, id: number, subscription: number): void {
    socket.write(ACCEPTED);
    const { subscriptions = 1 } = this.#behaviour;
    if (subscriptions > 1) {
      const deliveredBy = this.#deliveredBy.get(id) ?? new Set();
      this.#deliveredBy.set(id, deliveredBy.add(subscription));
      if (deliveredBy.size < subscriptions) return;
    }
    this.listener?.onEvent(id);
  }
}
