import { isLoopback } from "@millrace/gateway";
import { UsageError } from "../user-error.ts";
import { natsAccess } from "./credentials.ts";
import { SERVICE_NAMES, type UpFlags } from "./flags.ts";
import { startOwnNats } from "./own-nats.ts";
import { runServer } from "./run.ts";

export async function up(flags: UpFlags): Promise<void> {
  const access = flags.nats === undefined ? undefined : natsAccess(flags.nats, flags);
  if (access === undefined && !isLoopback(flags.natsHost) && !flags.allowAnonymous) {
    throw new UsageError(
      "the NATS that `up` runs asks for no password, so a --nats-host beyond loopback needs --allow-anonymous",
    );
  }
  await runServer(SERVICE_NAMES, flags, async (lifetime, log) =>
    access ? { access, patient: false } : startOwnNats(flags, lifetime, log),
  );
}
