import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { type Defer, Process } from "../harness/index.ts";
import type { Victim } from "./victim.ts";

const SERVICES = ["gateway", "channel", "subscription", "coordinator"];

export interface FleetOptions {
  natsUrls: string[];
  folder: string;
  dedupeWindowMs: number;
  /** Another build of the command. */
  command?: string;
}

/** Two replicas of each service. `crashes` names those that ended without being told to. */
export async function startFleet(defer: Defer, options: FleetOptions) {
  const crashes: string[] = [];
  const replicas = SERVICES.flatMap((service) =>
    [0, 1].map((index) => replica(service, `${service}-${index}`, options, crashes)),
  );
  defer(() => Promise.all(replicas.map((each) => each.stop("SIGKILL"))));
  await Promise.all(replicas.map((each) => each.start()));

  /** The address of one of the gateways that are running, which may be frozen or stopping. */
  function gateway(pick: number) {
    const urls = replicas.slice(0, 2).flatMap((each) => each.url() ?? []);
    if (urls.length === 0) throw new Error("no gateway is running");
    return urls[pick % urls.length];
  }
  return { replicas: replicas as Victim[], gateway, crashes };
}

function replica(service: string, name: string, options: FleetOptions, crashes: string[]) {
  const { natsUrls, folder, dedupeWindowMs, command } = options;
  const flags = {
    "--port": "0",
    "--nats": natsUrls.join(),
    "--stream-replicas": String(natsUrls.length),
    "--dedupe-window": `${dedupeWindowMs}ms`,
    "-o": "json",
  };
  const args = ["serve", service, ...Object.entries(flags).flat()];
  // History is cut often, by age and by size. The first release ignores variables that it does not know.
  const env = { MILLRACE_HISTORY: `${dedupeWindowMs + 2_000}ms`, MILLRACE_HISTORY_BYTES: "4MiB" };
  const stopped = new WeakSet<Process>();
  let running: Process;
  let url: string | undefined;

  return {
    name,
    url: () => url,
    signal: (signal: NodeJS.Signals) => running.signal(signal),
    stop(signal: NodeJS.Signals) {
      stopped.add(running);
      return running.stop(signal);
    },
    async start() {
      const started = (running = new Process(args, { command, env }));
      void started.exited.then(() => {
        url = undefined;
        appendFileSync(join(folder, `${name}.log`), started.stderr);
        if (!stopped.has(started)) crashes.push(`${name}: ${started.stderr.slice(-1_000)}`);
      });
      const [line] = await started.printed(/^\{.*\n/);
      url = JSON.parse(line).url;
    },
  };
}
