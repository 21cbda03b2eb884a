import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { EVENT_HEADERS, type EventShape, template } from "./event.ts";
import { httpReader } from "./http-reader.ts";

export interface Manner {
  readonly delayMs?: number;
  /** The first call fails for one event in this many. */
  readonly failEvery?: number;
}

export interface SubscriberListener {
  onEvent(id: number): void;
  onFailure(error: Error): void;
}

/** A call to this path is answered with an event of the same id and size, and is not counted. */
export const STEP_PATH = "/step";

const STEP_CALL = `POST ${STEP_PATH} `;
const EVENT_ID = /\r\nce-id: *(\d+)/i;
// Lets a relay keep its connections while the others take their turns.
const KEEP_ALIVE = "keep-alive: timeout=600\r\n";
const ACCEPTED = Buffer.from(`HTTP/1.1 202 Accepted\r\n${KEEP_ALIVE}content-length: 0\r\n\r\n`);
const FAILED = Buffer.from(`HTTP/1.1 503 Unavailable\r\n${KEEP_ALIVE}content-length: 0\r\n\r\n`);

/** The far end of one contender. An event has arrived once it has been answered with success. */
export class Subscriber {
  listener: SubscriberListener | undefined;
  readonly #shape: EventShape;
  readonly #manner: Manner;
  readonly #server = createServer({ noDelay: true }, (socket) => this.#serve(socket));
  readonly #sockets = new Set<Socket>();
  readonly #failedOnce = new Set<number>();

  private constructor(shape: EventShape, manner: Manner) {
    this.#shape = shape;
    this.#manner = manner;
  }

  static async start(shape: EventShape, manner: Manner = {}): Promise<Subscriber> {
    const subscriber = new Subscriber(shape, manner);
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
    const { bytes } = this.#shape;
    const { delayMs } = this.#manner;
    let reply: ((id: number) => Buffer) | undefined;

    const read = httpReader((head, bodyBytes) => {
      const id = Number(EVENT_ID.exec(head)?.[1]);
      if (bodyBytes !== bytes) {
        this.listener?.onFailure(new Error(`event ${id} has ${bodyBytes} bytes, not ${bytes}`));
      } else if (head.startsWith(STEP_CALL)) {
        reply ??= this.#replyTemplate();
        socket.write(reply(id));
      } else if (this.#shouldFail(id)) socket.write(FAILED);
      else if (delayMs) setTimeout(() => this.#accept(socket, id), delayMs);
      else this.#accept(socket, id);
    });

    this.#sockets.add(socket);
    socket.on("data", read).on("close", () => this.#sockets.delete(socket));
    // A relay may hang up. If that loses an event, the tally says so.
    socket.on("error", () => socket.destroy());
  }

  #replyTemplate(): (id: number) => Buffer {
    const length = `content-length: ${this.#shape.bytes}\r\n`;
    return template(`HTTP/1.1 200 OK\r\n${KEEP_ALIVE}${EVENT_HEADERS}${length}\r\n`, this.#shape);
  }

  #shouldFail(id: number): boolean {
    const { failEvery } = this.#manner;
    if (!failEvery || id % failEvery !== 0 || this.#failedOnce.delete(id)) return false;
    this.#failedOnce.add(id);
    return true;
  }

  #accept(socket: Socket, id: number): void {
    socket.write(ACCEPTED);
    this.listener?.onEvent(id);
  }
}
