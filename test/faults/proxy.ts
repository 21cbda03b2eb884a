import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import type { Defer } from "../harness/index.ts";

/**
 * Stands between clients and one NATS node, so that their connections can be cut. It also notes
 * the writes in which they group events, which shows that a run has put those to the test.
 */
export async function startProxy(defer: Defer, targetPort: number) {
  const sockets = new Set<Socket>();
  const seen = { batches: 0, purges: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    client.on("data", (chunk) => {
      if (chunk.includes("Nats-Batch-Commit")) seen.batches++;
      if (chunk.includes("STREAM.PURGE.millrace_channel")) seen.purges++;
    });
    const upstream = connect({ port: targetPort, host: "127.0.0.1", noDelay: true });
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

  /** Whatever is in flight is lost. */
  const cut = () => sockets.forEach((socket) => socket.destroy());
  defer(() => {
    server.close();
    cut();
  });
  return { url: `nats://127.0.0.1:${(server.address() as { port: number }).port}`, cut, seen };
}
