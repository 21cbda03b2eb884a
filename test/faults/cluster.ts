import { join } from "node:path";
import { findNatsServer } from "@millrace/cli/nats-server";
import type { Defer } from "../harness/command.ts";
import { startClusterRoutes } from "./cluster-routes.ts";
import { createDisk } from "./disk.ts";
import { NatsNode } from "./nats-node.ts";
import { startProxy } from "./proxy.ts";

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** Text in what clients send, which shows that a run has put each of these to the test. */
const MARKS = Object.entries({
  batches: "Nats-Batch-Commit",
  purges: "STREAM.PURGE.millrace_channel",
  retentionAcks: ".retention.",
});

/** NATS nodes on loopback, each behind a proxy. A single one forms no cluster. */
export async function startCluster(defer: Defer, folder: string, size: number, hasDisks: boolean) {
  const binary = await findNatsServer({ env: process.env, say: () => {} });
  const nodes: NatsNode[] = [];
  for (let index = 0; index < size; index++) {
    const name = `nats-${index}`;
    const disk = hasDisks ? await createDisk(defer, join(folder, name)) : undefined;
    const node = new NatsNode(binary, folder, name, disk);
    defer(() => node.stop("SIGKILL"));
    nodes.push(node);
  }

  const routes = size > 1 ? await startClusterRoutes(defer, nodes) : undefined;
  for (const node of nodes) node.configure(routes?.configOf(node));
  await Promise.all(nodes.map((node) => node.start()));

  const seen = { batches: 0, purges: 0, retentionAcks: 0 };
  /** Each is shown what clients send, just before a node gets it. */
  const watchers = new Set<(chunk: Buffer) => void>();
  function count(chunk: Buffer) {
    for (const watch of watchers) watch(chunk);
    for (const [what, mark] of MARKS) if (chunk.includes(mark)) seen[what]++;
  }
  const proxies = await Promise.all(
    nodes.map((node) => startProxy(defer, () => node.ports.client, count)),
  );

  const { version } = JSON.parse(await nodes[0].monitor("varz"));
  return {
    nodes,
    routes,
    proxies,
    urls: proxies.map(({ address }) => `nats://${address}`),
    seen,
    watchers,
    hasBatches: version.localeCompare("2.12", "en", { numeric: true }) >= 0,
  };
}
