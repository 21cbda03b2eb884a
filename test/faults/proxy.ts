import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import type { Defer } from "../harness/command.ts";

export type Proxy = Awaited<ReturnType<typeof startProxy>>;

/**
 * A TCP proxy that gives a stable address to a loopback port that changes at each restart. Its
 * connections can be cut or stalled. While `targetPort` returns undefined, it closes each new one.
 */
export async function startProxy(
  defer: Defer,
  targetPort: () => number | undefined,
  onClientData?: (chunk: Buffer) => void,
) {
  const sockets = new Set<Socket>();
  const upstreamPorts = new Set<number>();
  let isStalled = false;

  const server = createServer({ noDelay: true }, (client) => {
    const port = targetPort();
    if (port === undefined || isStalled) return void client.destroy();
    if (onClientData) client.on("data", onClientData);
    const upstream = connect({ port, host: "127.0.0.1", noDelay: true });
    upstream.on("connect", () => upstreamPorts.add(upstream.localPort!));
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from
        .on("error", () => {})
        .on("close", () => {
          sockets.delete(from);
          to.destroy();
        });
      from.pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;

  /** Whatever is in flight is lost. It also ends a stall. */
  function cut() {
    isStalled = false;
    for (const socket of sockets) socket.destroy();
  }

  defer(() => {
    server.close();
    cut();
  });
  return {
    address: `127.0.0.1:${port}`,
    cut,
    /** Passes nothing on and closes nothing, so each side must find out by its own timeouts. */
    stall() {
      isStalled = true;
      for (const socket of sockets) socket.unpipe();
    },
    /** Whether a connection whose far end has this port goes through here. */
    carries: (remotePort: number) => remotePort === port || upstreamPorts.has(remotePort),
  };
}
