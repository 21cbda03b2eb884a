import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { formatDuration, LONGEST_TIMER_MS } from "@millrace/model";
import { printableLines } from "@millrace/model/text";
import { MillraceError, TimeoutError } from "../errors.ts";

const UP = ["up", "--port=0", "--nats-port=0", "--output=json"];
/** A test's mesh keeps no data, so it need not wait for an fsync, or for calls to finish. */
const FAST_FLAGS = ["--sync=1h", "--drain-timeout=100ms"];
const LOG_LENGTH = 64 * 1024;
const STOP_TIMEOUT_MS = 10_000;

export interface MeshProcess {
  readonly url: string;
  readonly nats: string;
  readonly log: () => string;
  readonly stop: () => Promise<void>;
}

/** `up` runs in a process of its own, out of reach of a test's fake timers and mocks. */
export async function startProcess(
  flags: readonly string[],
  timeoutMs: number,
): Promise<MeshProcess> {
  const script = fileURLToPath(new URL("./tethered.js", import.meta.url));
  const child = spawn(process.execPath, [script, ...UP, ...FAST_FLAGS, ...flags], {
    env: environment(),
    // It must outlive a signal to our whole process group, to clean up.
    detached: true,
    windowsHide: true,
  });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log = (log + text).slice(-LOG_LENGTH)));
  child.stdin.on("error", () => {});
  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(`could not be run (${error.message})`));
    child.on("close", (status, signal) => resolve(`ended with ${signal ?? `status ${status}`}`));
  });
  const failureText = (how: string): string => printableLines(`the mesh ${how}:\n${log.trim()}`);

  let isStopping = false;
  async function stop(): Promise<void> {
    isStopping = true;
    child.ref();
    child.stdin.end();
    const deadline = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    await ended;
    clearTimeout(deadline);
  }

  const readyLine = new Promise<string>((resolve) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      if (line.startsWith('{"url"')) resolve(line);
    });
  });
  // Unlike a timer, this signal is not faked by tests, and keeps no process running.
  const deadline = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS));
  const failure = Promise.race([
    ended.then((how) => new MillraceError(failureText(`${how} while starting`))),
    once(deadline, "abort").then(
      () => new TimeoutError(failureText(`did not start in ${formatDuration(timeoutMs)}`)),
    ),
  ]);
  const line = await Promise.race([readyLine, failure]);
  if (line instanceof Error) {
    await stop();
    throw line;
  }

  void ended.then((how) => isStopping || console.error(`millrace/testing: ${failureText(how)}`));
  // A mesh that a test forgot must not keep its process running.
  for (const handle of [child, ...(child.stdio as unknown as Socket[])]) handle.unref();

  const { url, nats } = JSON.parse(line) as { url: string; nats: string };
  return { url, nats, log: () => log, stop };
}

/** Leaves out the developer's MILLRACE_ variables, which could point the mesh at real data. */
function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !name.startsWith("MILLRACE_") || name === "MILLRACE_NATS_BINARY",
  );
  return Object.fromEntries(inherited);
}
