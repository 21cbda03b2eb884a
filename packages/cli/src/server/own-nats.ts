import { mkdtemp, rm, statfs } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { UserError } from "@millrace/operations";
import type { Log } from "@millrace/runtime";
import type { Disk } from "@millrace/store";
import { findNatsServer, startNatsServer } from "../nats-server/index.ts";
import { tell } from "../terminal/output.ts";
import type { NatsTarget } from "./connect.ts";
import type { OwnNatsFlags } from "./flags.ts";
import type { Lifetime } from "./lifetime.ts";

/** After a failed write to disk, nats-server stops answering publishes. Only its log says why. */
const WRITE_FAILED = /no space left on device|critical write error/i;

/** Runs a nats-server for as long as `lifetime` lasts. */
export async function startOwnNats(
  flags: OwnNatsFlags,
  lifetime: Lifetime,
  log: Log,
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
  const server = await startNatsServer({
    binary,
    dataDir,
    host: flags.natsHost,
    port: flags.natsPort,
    syncMs: flags.sync,
    onLog(line) {
      log.warn(`nats-server: ${line}`);
      disk.hasFailed ||= WRITE_FAILED.test(line);
    },
  });
  lifetime.onEnd(() => server.stop());
  void server.exited.then((how) => lifetime.fail(new UserError(`nats-server ${how}`)));
  return { access: { servers: [server.url] }, waitsForNats: false, disk };
}
