import { mkdtemp, rm, statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "@millrace/operations";
import type { Log } from "@millrace/runtime";
import type { Disk } from "@millrace/store";
import { findNatsServer, startNatsServer } from "../nats-server/index.ts";
import { syncTree } from "../nats-server/sync-tree.ts";
import { tell } from "../terminal/output.ts";
import type { NatsTarget } from "./connect.ts";
import type { OwnNatsFlags } from "./flags.ts";
import type { Lifetime } from "./lifetime.ts";

/** After a failed write to disk, nats-server stops answering publishes. Only its log says why. */
const WRITE_FAILED = /no space left on device|critical write error/i;

const LAZY_SYNC_MS = 120_000;

/**
 * Runs a nats-server for as long as `lifetime` lasts. `fill` may first write to its data in bulk. It
 * gets a server that syncs lazily, since nats-server 2.15 would sync each restored event on its own.
 */
export async function startOwnNats(
  flags: OwnNatsFlags,
  lifetime: Lifetime,
  log: Log,
  fill?: (target: NatsTarget, syncToDisk: () => Promise<void>) => Promise<void>,
): Promise<NatsTarget> {
  const binary = await findNatsServer({ env: process.env, say: tell });
  lifetime.signal.throwIfAborted();

  const dataDir = flags.ephemeral ? await mkdtemp(join(tmpdir(), "millrace-")) : flags.data;
  if (flags.ephemeral) lifetime.onEnd(() => rm(dataDir, { recursive: true, force: true }));

  const disk = {
    hasFailed: false,
    async space(): ReturnType<Disk["space"]> {
      const { blocks, bavail, bsize } = await statfs(dataDir);
      return { totalBytes: blocks * bsize, freeBytes: bavail * bsize };
    },
  };
  const options = {
    binary,
    dataDir,
    onLog(line: string) {
      log.warn(`nats-server: ${line}`);
      disk.hasFailed ||= WRITE_FAILED.test(line);
    },
  };
  if (fill) {
    const lazy = await startNatsServer({
      ...options,
      host: "127.0.0.1",
      port: 0,
      syncMs: LAZY_SYNC_MS,
    });
    const target = { access: { servers: [lazy.url] }, waitsForNats: false };
    await fill(target, () => syncTree(dataDir)).finally(() => lazy.stop());
    await syncTree(dataDir);
  }
  const { natsHost: host, natsPort: port, sync: syncMs } = flags;
  const server = await startNatsServer({ ...options, host, port, syncMs });
  lifetime.onEnd(() => server.stop());
  void server.exited.then((how) => lifetime.fail(new UserError(`nats-server ${how}`)));
  return { access: { servers: [server.url] }, waitsForNats: false, disk };
}
