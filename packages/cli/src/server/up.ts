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
    const findNats = async (): Promise<NatsTarget> =>
      access ? { access, waitsForNats: false } : startOwnNats(flags, lifetime, log);
    if (flags.restore === undefined) return findNats();
    const { restoreInto } = await import("./restore.ts");
    return restoreInto(findNats, flags.restore, flags, { log, signal: lifetime.signal });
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
