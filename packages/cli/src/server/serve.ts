import { UsageError } from "@millrace/operations";
import { natsAccess } from "./credentials.ts";
import type { ServerFlags, ServiceName } from "./flags.ts";
import { runServer } from "./run.ts";

export async function serve(service: ServiceName, flags: ServerFlags): Promise<void> {
  if (flags.filename && service !== "gateway") throw new UsageError("only the gateway takes -f");
  if (flags.endpoint && service !== "gateway") {
    throw new UsageError("only the gateway takes --endpoint");
  }
  const access = natsAccess(flags.nats ?? "nats://127.0.0.1:4222", flags);
  await runServer([service], flags, async () => ({ access, waitsForNats: true }));
}
