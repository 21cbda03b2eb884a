import { SERVICE_NAMES, type UpFlags } from "./flags.ts";
import { startOwnNats } from "./own-nats.ts";
import { requireLoopback, runServer } from "./run.ts";

export async function up(flags: UpFlags): Promise<void> {
  if (flags.nats === undefined) requireLoopback("--nats-host", flags.natsHost);
  await runServer(SERVICE_NAMES, flags, async (lifetime, log) => ({
    urls: flags.nats ?? (await startOwnNats(flags, lifetime, log)),
    patient: false,
  }));
}
