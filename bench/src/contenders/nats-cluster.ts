import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Scope } from "./scope.ts";

export interface NatsCluster {
  readonly urls: readonly string[];
  readonly pids: readonly number[];
}

interface Ports {
  readonly client: number;
  readonly route: number;
}

const NODES = 3;
const START_TIMEOUT_MS = 30_000;

/** Starts three NATS nodes on loopback. They share this machine's cores and its disk. */
export async function startNatsCluster(
  scope: Scope,
  binary: string,
  sync: string,
): Promise<NatsCluster> {
  const free = await freePorts(2 * NODES);
  const nodes = free
    .slice(0, NODES)
    .map((client, index) => ({ client, route: free[NODES + index] ?? 0 }));
  const pids = await Promise.all(
    nodes.map((ports) => {
      const folder = scope.folder();
      const config = join(folder, "nats.conf");
      writeFileSync(config, JSON.stringify(configOf(ports, nodes, folder, sync), null, 2));
      return startServer(scope, binary, config);
    }),
  );
  return { urls: nodes.map(({ client }) => `nats://127.0.0.1:${client}`), pids };
}

function configOf(own: Ports, nodes: readonly Ports[], folder: string, sync: string): object {
  return {
    server_name: `node-${own.client}`,
    listen: `127.0.0.1:${own.client}`,
    jetstream: { store_dir: folder, sync_interval: sync },
    cluster: {
      name: "bench",
      listen: `127.0.0.1:${own.route}`,
      routes: nodes.map(({ route }) => `nats://127.0.0.1:${route}`),
    },
  };
}

/** Resolves to the server's process id, once it takes clients. */
async function startServer(scope: Scope, binary: string, config: string): Promise<number> {
  const child = spawn(binary, ["--config", config], { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  scope.onEnd(async () => {
    child.kill("SIGKILL");
    await exited;
  });

  const signal = AbortSignal.timeout(START_TIMEOUT_MS);
  let lastLine = "";
  for await (lastLine of createInterface({ input: child.stderr, signal })) {
    if (lastLine.includes("Server is ready")) break;
  }
  if (child.pid === undefined || !lastLine.includes("Server is ready")) {
    throw new Error(`a NATS node did not start: ${lastLine}`);
  }
  // A server blocks when nobody reads its log.
  child.stderr.resume();
  return child.pid;
}

/** Each node's configuration names the others' ports, so the system cannot pick them at the start. */
async function freePorts(count: number): Promise<number[]> {
  const probes = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(probes.map((probe) => once(probe, "listening")));
  const ports = probes.map((probe) => (probe.address() as AddressInfo).port);
  await Promise.all(probes.map((probe) => once(probe.close(), "close")));
  return ports;
}
