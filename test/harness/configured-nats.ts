import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findNatsServer } from "@millrace/cli/nats-server";
import { expect, vi } from "vitest";
import { type Defer, scratchFolder } from "./command.ts";

export async function scratchFile(defer: Defer, name: string, content: string | Uint8Array) {
  const path = join(await scratchFolder(defer), name);
  await writeFile(path, content);
  return path;
}

/** A nats-server on a free port. `jetstream` goes inside that block, and `false` leaves it out. */
export async function startConfiguredNats(
  defer: Defer,
  config = "",
  jetstream: string | false = "",
  host = "127.0.0.1",
) {
  const binary = await findNatsServer({ env: process.env, say: () => {} });
  const store = `store_dir: ${JSON.stringify(await scratchFolder(defer))}`;
  const block = jetstream === false ? "" : `jetstream {\n${store}\n${jetstream}\n}`;
  const file = await scratchFile(defer, "nats.conf", `${block}\n${config}\n`);
  const server = spawn(binary, ["-c", file, "-a", host, "-p", "-1"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const closed = once(server, "close");
  defer(() => server.kill() && closed);

  let log = "";
  server.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  await vi.waitUntil(() => log.includes("Server is ready") || server.exitCode !== null, 30_000);
  expect(log).toContain("Server is ready");
  const address = /client connections on (\S+)/.exec(log)![1];
  return { address, url: `nats://${address}`, log: () => log, stop: () => server.kill() && closed };
}
