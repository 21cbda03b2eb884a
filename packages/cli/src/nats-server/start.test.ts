import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@millrace/operations";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { findNatsServer, startNatsServer } from "./index.ts";
import { countOrders, request, storeOrder, temporaryFolder } from "./server.fixtures.ts";

let binary: string;
beforeAll(async () => {
  binary = await findNatsServer({ env: process.env, say: () => {} });
}, 300_000);

async function start(options: Partial<Parameters<typeof startNatsServer>[0]> = {}) {
  const server = await startNatsServer({
    binary,
    host: "127.0.0.1",
    port: 0,
    syncMs: "always",
    ...options,
    dataDir: options.dataDir ?? temporaryFolder(),
  });
  onTestFinished(() => server.stop());
  return server;
}

async function refusal(options: Parameters<typeof start>[0]) {
  const error = await start(options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  return error.message;
}

test("keeps events across a restart, in a folder with an awkward name", async () => {
  const dataDir = join(temporaryFolder(), `it's a "new" $HOME \\n #`, "data");
  const first = await start({ dataDir });
  await storeOrder(first.url);
  await first.stop();
  expect(await first.exited).toBe("exited with status 0");
  expect(existsSync(join(dataDir, "jetstream"))).toBe(true);

  const second = await start({ dataDir, port: Number(new URL(first.url).port) });
  expect(second.url).toBe(first.url);
  expect(await countOrders(second.url)).toBe(1);
});

test("stores a message of 8 MiB", async () => {
  const server = await start();
  expect(await storeOrder(server.url, "x".repeat(8 * 1024 * 1024))).toMatchObject({ seq: 1 });
});

test.each([
  ["always", { sync_always: true }],
  [1500, { sync_interval: 1_500_000_000 }],
] as const)("syncs as asked: %s", async (syncMs, want) => {
  // Only the monitoring port shows the setting in force, so a wrapper turns that on.
  const folder = temporaryFolder();
  const wrapper = join(folder, "monitored");
  const script = `#!/bin/sh\nexec "${binary}" "$@" --http_port=-1 --ports_file_dir="${folder}"`;
  writeFileSync(wrapper, script, { mode: 0o755 });
  await start({ binary: wrapper, syncMs });

  const { monitoring } = await vi.waitFor(() => {
    const portsFile = readdirSync(folder).find((name) => name.endsWith(".ports"));
    return JSON.parse(readFileSync(join(folder, portsFile!), "utf8"));
  }, 30_000);
  const response = await fetch(`${monitoring[0]}/jsz`);
  expect(await response.json()).toMatchObject({ config: want });
});

test("passes on errors and nothing routine", async () => {
  const lines: string[] = [];
  const server = await start({ onLog: (line) => lines.push(line) });
  expect(lines).toEqual([]);
  await request(server.url, "not a subject").catch(() => {});
  await expect.poll(() => lines.join("\n")).toContain("Parse Error");
});

test("tells when the server is killed, and frees the folder", async () => {
  const dataDir = temporaryFolder();
  const server = await start({ dataDir });
  await storeOrder(server.url);
  process.kill(server.pid, "SIGKILL");
  expect(await server.exited).toBe("was killed by SIGKILL");
  expect(await countOrders((await start({ dataDir })).url)).toBe(1);
});

test("refuses a taken port, and frees the folder", async () => {
  const port = Number(new URL((await start()).url).port);
  const dataDir = temporaryFolder();
  expect(await refusal({ dataDir, port })).toMatch(/is taken.*--nats-port.*--nats nats:/);
  await start({ dataDir });
});

test("gives a folder to one of several that start at once", async () => {
  const dataDir = temporaryFolder();
  const results = await Promise.allSettled([1, 2, 3, 4].map(() => start({ dataDir })));
  const refusals = results.filter((result) => result.status === "rejected");
  expect(refusals).toHaveLength(3);
  for (const { reason } of refusals) {
    expect(reason).toBeInstanceOf(UserError);
    expect(reason.message).toMatch(new RegExp(`in use.*pid ${process.pid}.*--data`));
  }
});

test("starts from a copy whose recorded pid belongs to a live process", async () => {
  const dataDir = temporaryFolder();
  await storeOrder((await start({ dataDir })).url);
  const copy = temporaryFolder();
  cpSync(dataDir, copy, { recursive: true });
  expect(readFileSync(join(copy, "up.pid"), "utf8")).toBe(`${process.pid}\n`);
  expect(await countOrders((await start({ dataDir: copy })).url)).toBe(1);
});

test("refuses a data folder that is a file, is under one, or has one for a store", async () => {
  const folder = temporaryFolder();
  const file = join(folder, "jetstream");
  writeFileSync(file, "");
  expect(await refusal({ dataDir: file })).toMatch(/is a file.*--data/);
  expect(await refusal({ dataDir: join(file, "data") })).toMatch(/Cannot write.*--data/);
  expect(await refusal({ dataDir: folder })).toMatch(/cannot use the data folder.*--data/);
});

test.skipIf(process.getuid?.() === 0)("refuses a data folder that is not writable", async () => {
  const dataDir = temporaryFolder();
  chmodSync(dataDir, 0o500);
  expect(await refusal({ dataDir })).toMatch(/Cannot write.*--data/);
});

test("reports a binary that does not run", async () => {
  const missing = join(temporaryFolder(), "nats-server");
  expect(await refusal({ binary: missing })).toContain("while starting");
});
