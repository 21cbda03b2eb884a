import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findNatsServer } from "@millrace/cli/nats-server";
import { expect } from "vitest";
import type { Defer } from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import { startProxy } from "./proxy.ts";

/** A process that a fault can end or freeze. */
export interface Victim {
  name: string;
  signal(signal: NodeJS.Signals): void;
  stop(signal: NodeJS.Signals): Promise<unknown>;
  start(): Promise<void>;
}

/** NATS nodes on loopback, each behind a proxy. A single one forms no cluster. */
export async function startCluster(defer: Defer, folder: string, size: number) {
  const binary = await findNatsServer({ env: process.env, say: () => {} });
  const plans = [];
  for (let index = 0; index < size; index++) {
    plans.push({
      name: `nats-${index}`,
      port: await lastingPort(),
      route: await lastingPort(),
      monitor: await lastingPort(),
    });
  }

  const nodes = plans.map(({ name, port, route, monitor }) => {
    const cluster = {
      name: "faults",
      listen: `127.0.0.1:${route}`,
      routes: plans.map((peer) => `nats://127.0.0.1:${peer.route}`),
      // Or clients would learn the nodes' own addresses, and go round the proxies.
      no_advertise: true,
    };
    const config = {
      server_name: name,
      listen: `127.0.0.1:${port}`,
      http: `127.0.0.1:${monitor}`,
      jetstream: { store_dir: join(folder, name), sync_interval: "always" },
      cluster: size > 1 ? cluster : undefined,
    };
    writeFileSync(join(folder, `${name}.conf`), JSON.stringify(config, undefined, 2));
    return natsNode(defer, binary, join(folder, name), name, monitor);
  });

  await Promise.all(nodes.map((node) => node.start()));
  const proxies = await Promise.all(plans.map(({ port }) => startProxy(defer, port)));
  return { nodes, proxies, urls: proxies.map(({ url }) => url) };
}

function natsNode(defer: Defer, binary: string, path: string, name: string, monitor: number) {
  const log = openSync(`${path}.log`, "a");
  const health = () =>
    fetch(`http://127.0.0.1:${monitor}/healthz`).then((answer) => answer.text(), String);
  let child: ChildProcess;
  let exited: Promise<unknown>;

  const node = {
    name,
    signal: (signal: NodeJS.Signals) => void child.kill(signal),
    stop(signal: NodeJS.Signals) {
      child.kill(signal);
      return exited;
    },
    start() {
      child = spawn(binary, ["-c", `${path}.conf`], { stdio: ["ignore", log, log] });
      exited = once(child, "exit");
      return node.caughtUp();
    },
    caughtUp: () => expect.poll(health, { timeout: 180_000, interval: 250 }).toContain('"ok"'),
  };
  defer(() => node.stop("SIGKILL"));
  return node;
}
