import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { EVENT_HEADERS, type EventShape, requestHeaders, template } from "./event.ts";
import { httpReader } from "./http-reader.ts";

/** The usual number of HTTP connections. Over NATS, the number of open requests on one connection. */
export const CONNECTIONS = 64;

export interface Sender {
  readonly isIdle: boolean;
  /** How many more events it can send before one must be accepted. */
  readonly free: number;
  send(id: number): void;
  close(): void;
}

export interface SenderListener {
  onAccepted(): void;
  onFailure(error: Error): void;
}

/** `address` is an HTTP URL, or a NATS URL with the subject as its path. */
export function openSender(
  address: URL,
  shape: EventShape,
  listener: SenderListener,
  connections = CONNECTIONS,
): Promise<Sender> {
  return (address.protocol === "nats:" ? overNats : overHttp)(
    address,
    shape,
    listener,
    connections,
  );
}

const readBuffer = Buffer.allocUnsafe(64 * 1024);

async function dial(
  { hostname, port }: URL,
  read: (chunk: Buffer) => void,
  listener: SenderListener,
): Promise<Socket> {
  const callback = (length: number): boolean => {
    read(readBuffer.subarray(0, length));
    return true;
  };
  const onread = { buffer: readBuffer, callback };
  const socket = connect({ host: hostname, port: Number(port), noDelay: true, onread });
  await once(socket, "connect");
  socket.on("error", (error) => listener.onFailure(error));
  socket.on("end", () => listener.onFailure(new Error("the relay closed a connection")));
  return socket;
}

async function overHttp(
  url: URL,
  shape: EventShape,
  listener: SenderListener,
  connections: number,
): Promise<Sender> {
  const head =
    `POST ${url.pathname} HTTP/1.1\r\nhost: ${url.host}\r\n` +
    `${requestHeaders(shape)}content-length: ${shape.bytes}\r\n\r\n`;
  const accepted = `HTTP/1.1 ${shape.form === "webhook" ? 200 : 202}`;
  const idle: ((id: number) => void)[] = [];

  async function open(): Promise<Socket> {
    const request = template(head, shape);
    const send = (id: number): void => void socket.write(request(id));
    const read = httpReader((response) => {
      if (!response.startsWith(accepted)) {
        return listener.onFailure(new Error(`an event was refused: ${response.split("\r")[0]}`));
      }
      idle.push(send);
      listener.onAccepted();
    });
    const socket = await dial(url, read, listener);
    idle.push(send);
    return socket;
  }

  const sockets = await Promise.all(Array.from({ length: connections }, open));
  return {
    get isIdle() {
      return idle.length === connections;
    },
    get free() {
      return idle.length;
    },
    // In rotation, so that at a low rate none is closed for being idle.
    send: (id) => idle.shift()?.(id),
    close: () => sockets.forEach((socket) => socket.destroy()),
  };
}

const INBOX = "_INBOX.bench";
const STORED = /^\{"stream":.*"seq": ?[1-9]/;
const ROUTINE = /^(MSG|INFO) /;

async function overNats(
  url: URL,
  shape: EventShape,
  listener: SenderListener,
  connections: number,
): Promise<Sender> {
  const headers = `NATS/1.0\r\n${EVENT_HEADERS}\r\n`;
  const sizes = `${headers.length} ${headers.length + shape.bytes}`;
  const head = `HPUB ${url.pathname.slice(1)} ${INBOX} ${sizes}\r\n${headers}`;
  const request = template(head, shape, "\r\n");
  let free = connections;
  let partialLine = "";

  function read(chunk: Buffer): void {
    const lines = (partialLine + chunk.toString("latin1")).split("\r\n");
    partialLine = lines.pop() ?? "";
    for (const line of lines) {
      if (STORED.test(line)) {
        free++;
        listener.onAccepted();
      } else if (line === "PING") socket.write("PONG\r\n");
      else if (!ROUTINE.test(line)) listener.onFailure(new Error(`NATS answered: ${line}`));
    }
  }

  const socket = await dial(url, read, listener);
  socket.write(`CONNECT {"verbose":false,"headers":true}\r\nSUB ${INBOX} 1\r\n`);
  return {
    get isIdle() {
      return free === connections;
    },
    get free() {
      return free;
    },
    send(id) {
      free--;
      // One write for all that are sent together, as NATS's own clients do.
      if (!socket.writableCorked) {
        socket.cork();
        process.nextTick(() => socket.uncork());
      }
      socket.write(Buffer.from(request(id)));
    },
    close: () => socket.destroy(),
  };
}
