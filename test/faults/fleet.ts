import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type Defer, Process } from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import type { Victim } from "./cluster.ts";

const SERVICES = ["gateway", "channel", "subscription", "coordinator"];

export interface FleetOptions {
  natsUrls: string[];
  folder: string;
  /** Another build of the command. */
  command?: string;
}

/** Two replicas of each service. `crashes` names those that ended without being told to. */
export async function startFleet(defer: Defer, options: FleetOptions) {
  const crashes: string[] = [];
  const replicas = [];
  for (const service of SERVICES) {
    for (const index of [0, 1]) {
      replicas.push(replica(service, `${service}-${index}`, await lastingPort(), options, crashes));
    }
  }
  defer(() => Promise.all(replicas.map((each) => each.stop("SIGKILL"))));
  await Promise.all(replicas.map((each) => each.start()));
  return {
    replicas: replicas as Victim[],
    gateways: replicas.slice(0, 2).map(({ url }) => url),
    crashes,
  };
}

function replica(
  service: string,
  name: string,
  port: number,
  options: FleetOptions,
  crashes: string[],
) {
  const { natsUrls, folder, command } = options;
  const args = [
    "serve",
    service,
    "--port",
    String(port),
    "--nats",
    natsUrls.join(),
    "--stream-replicas",
    String(natsUrls.length),
  ];
  const stopped = new WeakSet<Process>();
  let running: Process;

  return {
    name,
    url: `http://127.0.0.1:${port}`,
    signal: (signal: NodeJS.Signals) => running.signal(signal),
    stop(signal: NodeJS.Signals) {
      stopped.add(running);
      return running.stop(signal);
    },
    async start() {
      const started = (running = new Process(args, { command }));
      void started.exited.then(() => {
        appendFileSync(join(folder, `${name}.log`), started.stderr);
        if (!stopped.has(started)) crashes.push(`${name}: ${started.stderr.slice(-1_000)}`);
      });
      await started.printed(/is ready/);
    },
  };
}
