import { findNatsServer, startNatsServer } from "@millrace/cli/nats-server";
import { type Defer, Process, type RunOptions, scratchFolder } from "./command.ts";
import { lastingPort } from "./ports.ts";

export interface Server {
  url: string;
  nats: string;
  /** With `--ingress-port`. */
  ingress?: string;
  process: Process;
  /** What another gateway must be given, or it would change this mesh's settings. */
  gatewayFlags?: string[];
}

/** Starts `up` or `serve` on a free port, and resolves once it says that it is ready. */
export async function startServer(
  defer: Defer,
  args: string[],
  options?: RunOptions,
): Promise<Server> {
  const [command, ...rest] = args;
  const defaults = ["--port", "0", "--drain-timeout", "200ms", "-o", "json"];
  const process = new Process([command, ...defaults, ...rest], options);
  defer(() => process.stop());
  const [line] = await process.printed(/^\{.*\n/);
  return { ...JSON.parse(line), process };
}

/** `up` with a NATS of its own, which keeps nothing unless `args` name a `--data`. */
export function startUp(defer: Defer, args: string[] = [], options?: RunOptions) {
  const data = args.includes("--data") ? [] : ["--ephemeral"];
  return startServer(defer, ["up", "--nats-port", "0", ...data, ...args], options);
}

/** A nats-server that a test can stop, and start again on the same port and data. */
export async function startNats(defer: Defer) {
  const binary = await findNatsServer({ env: process.env, say: () => {} });
  const options = { binary, dataDir: await scratchFolder(defer), host: "127.0.0.1" };
  const start = () => startNatsServer({ ...options, port, syncMs: "always" });
  const port = await lastingPort();
  let server = await start();
  const { url } = server;
  defer(() => server.stop());
  return {
    url,
    stop: () => server.stop(),
    async start() {
      server = await start();
    },
  };
}
