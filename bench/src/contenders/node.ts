import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import type { Scope } from "./scope.ts";

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 30_000;

// A stray MILLRACE_NATS would aim the load at somebody's real server.
const ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("MILLRACE_")),
);

export interface Server {
  readonly pid: number;
  readonly url: string;
  readonly nats?: string;
  /** What it has written to standard error. */
  readonly log: () => string;
}

/** Runs Node to its end, and resolves with what it printed. */
export async function runNode(args: readonly string[]): Promise<string> {
  const options = { env: ENV, maxBuffer: 64 * 1024 * 1024 };
  return (await promisify(execFile)(process.execPath, args, options)).stdout;
}

/** Starts a server that prints its addresses as a line of JSON. Its warnings go to our terminal. */
export async function startNode(
  scope: Scope,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): Promise<Server> {
  const child = spawn(process.execPath, args, {
    env: { ...ENV, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let logged = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    logged += text;
    process.stderr.write(text);
  });
  const exited = once(child, "exit");
  scope.onEnd(async () => {
    // A profile is written only on a clean exit.
    child.kill("SIGTERM");
    const deadline = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    await exited;
    clearTimeout(deadline);
  });

  const signal = AbortSignal.timeout(START_TIMEOUT_MS);
  for await (const line of createInterface({ input: child.stdout, signal })) {
    const addresses = JSON.parse(line) as Pick<Server, "url" | "nats">;
    if (child.pid) return { ...addresses, pid: child.pid, log: () => logged };
  }
  throw new Error(`\`node ${args.join(" ")}\` did not start`);
}
