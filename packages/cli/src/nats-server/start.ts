import type { ChildProcess } from "node:child_process";
import { isIPv6 } from "node:net";
import { resolve as resolvePath } from "node:path";
import { createInterface } from "node:readline";
import { UserError } from "@millrace/operations";
import { claimDataFolder, type DataFolder } from "./data-folder.ts";
import { parseLogLine } from "./log-line.ts";
import { spawnTethered } from "./tether.ts";

const MAX_PAYLOAD_BYTES = 8 * 1024 * 1024;
const STOP_TIMEOUT_MS = 5000;

interface StartOptions {
  readonly binary: string;
  /** Created if missing. */
  readonly dataDir: string;
  readonly host: string;
  /** 0 picks a free one. */
  readonly port: number;
  readonly syncMs: number | "always";
  /** Gets the server's warnings and errors only. */
  readonly onLog?: (line: string) => void;
}

export interface NatsServer {
  readonly url: string;
  readonly pid: number;
  /** How it ended, whoever ended it: "exited with status 0" or "was killed by SIGKILL". */
  readonly exited: Promise<string>;
  /** Resolves once the port and the data folder are free. Safe to call again. */
  stop(): Promise<void>;
}

/** Resolves as soon as clients can connect. It has no deadline, since a big store loads slowly. */
export async function startNatsServer(options: StartOptions): Promise<NatsServer> {
  const folder = await claimDataFolder(resolvePath(options.dataDir), configFor(options.syncMs));
  const child = launch(options, folder);
  const exited = endOf(child).finally(() => folder.release());

  const startupProblems: string[] = [];
  let started = false;
  const listening = followLog(child, (problem) => {
    if (started) options.onLog?.(problem);
    else startupProblems.push(problem);
  });
  const port = await Promise.race([listening, exited.then(() => undefined)]);
  if (port === undefined || child.pid === undefined) {
    throw startupError(options, await exited, startupProblems);
  }

  // Held back until now, so that a failure to start is told once, by its error.
  started = true;
  for (const problem of startupProblems) options.onLog?.(problem);

  return {
    url: `nats://${connectableHost(options.host)}:${port}`,
    pid: child.pid,
    exited,
    stop: () => stop(child, exited),
  };
}

function configFor(syncMs: number | "always"): string {
  const syncInterval = syncMs === "always" ? "always" : `${syncMs}ms`;
  return [
    "# Written by millrace up at every start.",
    "logtime: false",
    `max_payload: ${MAX_PAYLOAD_BYTES}`,
    `jetstream { sync_interval: "${syncInterval}" }`,
    "",
  ].join("\n");
}

function launch({ binary, host, port }: StartOptions, folder: DataFolder): ChildProcess {
  // What a user typed goes in arguments, which need no quoting, and never in the configuration.
  const args = [
    `--config=${folder.configFile}`,
    `--store_dir=${folder.path}`,
    `--addr=${host}`,
    // To nats-server, 0 means 4222 and -1 means any.
    `--port=${port === 0 ? -1 : port}`,
  ];
  try {
    return spawnTethered(binary, args, folder.lockDescriptor);
  } catch (error) {
    folder.release();
    throw error;
  }
}

/** Waits for "close", not "exit", so that the server's last words have been read. */
function endOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.on("error", (error) => {
      if (child.pid === undefined) resolve(`could not be run (${error.message})`);
    });
    child.once("close", (status, signal) => {
      resolve(signal === null ? `exited with status ${status}` : `was killed by ${signal}`);
    });
  });
}

/** Resolves with the client port, which the server opens only after JetStream has recovered. */
function followLog(child: ChildProcess, onProblem: (text: string) => void): Promise<number> {
  return new Promise((resolve) => {
    if (!child.stderr) return;
    createInterface({ input: child.stderr }).on("line", (text) => {
      const line = parseLogLine(text);
      if (line.kind === "listening") resolve(line.port);
      if (line.kind === "problem") onProblem(line.text);
    });
  });
}

function startupError(options: StartOptions, ending: string, problems: string[]): UserError {
  const { binary, dataDir, host, port } = options;
  const log = problems.join("\n");
  if (/address already in use|only one usage of each socket address/i.test(log)) {
    return new UserError(
      `Port ${port} on ${host} is taken. Choose another with --nats-port (0 picks one) or, ` +
        `if a NATS server is there, join it with --nats nats://${connectableHost(host)}:${port}.`,
    );
  }
  if (log.includes("Error listening on port")) {
    return new UserError(`nats-server cannot listen; check --nats-host and --nats-port.\n${log}`);
  }
  if (log.includes("Can't start JetStream")) {
    return new UserError(
      `nats-server cannot use the data folder ${dataDir}; ` +
        `fix it, or choose another with --data.\n${log}`,
    );
  }
  return new UserError(`nats-server (${binary}) ${ending} while starting.\n${log}`.trim());
}

function connectableHost(host: string): string {
  if (host === "" || host === "0.0.0.0" || host === "::") return "127.0.0.1";
  return isIPv6(host) ? `[${host}]` : host;
}

async function stop(child: ChildProcess, exited: Promise<string>): Promise<void> {
  child.kill("SIGINT");
  const deadline = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
  await exited;
  clearTimeout(deadline);
}
