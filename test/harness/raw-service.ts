import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { Defer } from "./command.ts";

export interface RawRequest {
  /** The request line and the headers. */
  head: string;
  id: string;
  /** How many requests its connection has carried, this one included. */
  ordinal: number;
}

/** A service that writes its answers byte by byte, as no HTTP library would let it. */
export async function rawService(
  defer: Defer,
  answer: (socket: Socket, request: RawRequest) => unknown,
) {
  const requests: RawRequest[] = [];
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    let [text, ordinal] = ["", 0];
    socket.on("error", () => {});
    socket.on("data", (chunk) => {
      text += chunk.toString("latin1");
      const headEnd = text.indexOf("\r\n\r\n");
      const head = text.slice(0, headEnd);
      const end = headEnd + 4 + Number(/^content-length: (\d+)/im.exec(head)?.[1] ?? 0);
      if (headEnd < 0 || text.length < end) return;

      text = text.slice(end);
      const request = { head, id: /^ce-id: (.*)/im.exec(head)![1], ordinal: ++ordinal };
      requests.push(request);
      answer(socket, request);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address() as { port: number };
  return { url: `http://127.0.0.1:${port}`, requests, ids: () => requests.map(({ id }) => id) };
}
