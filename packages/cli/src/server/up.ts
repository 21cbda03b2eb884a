import { isLoopback } from "@millrace/gateway";
import { UsageError } from "@millrace/operations";
import type { NatsTarget } from "./connect.ts";
import { natsAccess } from "./credentials.ts";
import { SERVICE_NAMES, type UpFlags } from "./flags.ts";
import { startOwnNats } from "./own-nats.ts";
import { runServer } from "./run.ts";

export async function up(flags: UpFlags): Promise<void> {
  if (flags.nats === undefined) refuseUnusedFlags(flags);
  const access = flags.nats === undefined ? undefined : natsAccess(flags.nats, flags);
  if (access === undefined && !isLoopback(flags.natsHost) && !flags.allowAnonymous) {
    throw new UsageError(
      "the NATS that `up` runs asks for no password, so a --nats-host beyond loopback needs --allow-anonymous",
    );
  }
  // Group commit shares one fsync between writes. Without an fsync for each write, it only adds
  // work.
  const { groupCommit = access ? undefined : flags.sync === "always" } = flags;
  await runServer(SERVICE_NAMES, { ...flags, groupCommit }, async (lifetime, log) => {
    const joined = access && { access, waitsForNats: false };
    if (flags.restore === undefined) return joined ?? startOwnNats(flags, lifetime, log);

    // The file is checked before NATS is started, so a bad one leaves no data folder.
    const { upload, withBackup } = await import("./restore.ts");
    return withBackup(flags.restore, flags.prefix, async (backup) => {
      const fill = (target: NatsTarget, syncToDisk?: () => Promise<void>): Promise<void> =>
        upload(backup, target, flags, { log, signal: lifetime.signal, syncToDisk });
      if (joined === undefined) return startOwnNats(flags, lifetime, log, fill);
      await fill(joined);
      return joined;
    });
  });
}

/** A user who gives one of these flags means to use an existing NATS, so `up` must not start one. */
function refuseUnusedFlags({
  natsCreds,
  natsNkey,
  natsCa,
  natsCert,
  natsKey,
  natsDomain,
}: UpFlags): void {
  const given = {
    creds: natsCreds,
    nkey: natsNkey,
    ca: natsCa,
    cert: natsCert,
    key: natsKey,
    domain: natsDomain,
  };
  const [name] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
  if (name) throw new UsageError(`--nats-${name} is for an existing NATS; name it with --nats`);
}
