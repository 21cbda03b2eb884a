import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const COMMAND = join(process.env.MILLRACE_DIST ?? join(ROOT, "dist"), "millrace.js");
/** The Node that runs the command. The tests' own tools need a newer one than Millrace does. */
const NODE = process.env.MILLRACE_TEST_NODE ?? process.execPath;

/** Registers a clean-up for the end of a test or a file. Clean-ups run in reverse order. */
export type Defer = (cleanUp: () => unknown) => void;

export interface RunOptions {
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  stdin?: string | Uint8Array;
  /** Another build of the command. */
  command?: string;
}

/**
 * Drops the developer's `MILLRACE_` settings, and extra CA certificates, which slow every start.
 */
function environment(extra: NodeJS.ProcessEnv = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(MILLRACE_|NODE_EXTRA_CA_CERTS$)/.test(name) || name === "MILLRACE_NATS_BINARY",
  );
  return { ...Object.fromEntries(inherited), ...extra };
}

/** One run of the built command. */
export class Process {
  stdout = "";
  stderr = "";
  readonly exited: Promise<number | null>;
  readonly #child;

  constructor(args: string[], { env, cwd, stdin, command = COMMAND }: RunOptions = {}) {
    this.#child = spawn(NODE, [command, ...args], { env: environment(env), cwd });
    this.#child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.#child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.#child.stdin.on("error", () => {}).end(stdin);
    this.exited = once(this.#child, "close").then(([code]) => code);
  }

  get pid() {
    return this.#child.pid!;
  }

  get isRunning() {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** Resolves to the first match in its output, and rejects if it ends without one. */
  async printed(pattern: RegExp, stream: "stdout" | "stderr" = "stdout") {
    for (let ended = false; ; ) {
      const match = pattern.exec(this[stream]);
      if (match) return match;
      if (ended) throw new Error(`it ended without printing ${pattern}:\n${this.stderr}`);
      const more = once(this.#child[stream], "data").then(() => false);
      ended = await Promise.race([more, this.exited.then(() => true)]);
    }
  }

  signal(signal: NodeJS.Signals) {
    this.#child.kill(signal);
  }

  stop(signal: NodeJS.Signals = "SIGTERM") {
    this.signal(signal);
    this.signal("SIGCONT");
    return this.exited;
  }
}

export async function millrace(args: string[], options?: RunOptions) {
  const run = new Process(args, options);
  const code = await run.exited;
  return { code, stdout: run.stdout, stderr: run.stderr };
}

export async function scratchFolder(defer: Defer) {
  const folder = await mkdtemp(join(tmpdir(), "millrace-test-"));
  defer(() => rm(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

export async function deferring(use: (defer: Defer) => Promise<void>) {
  const cleanUps: (() => unknown)[] = [];
  try {
    await use((cleanUp) => void cleanUps.push(cleanUp));
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
