import { DiscardPolicy } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import type { Layout } from "../nats/layout.ts";
import type { WantedConfig } from "../streams/reconfigure.ts";

const KEEP_MS = 90 * 24 * 60 * 60 * 1_000;

/** Only age removes a change, unless the account makes every stream name a size. */
export function auditStreamConfig(layout: Layout): WantedConfig {
  return {
    name: layout.auditStream,
    subjects: [layout.barrier("audit"), layout.auditChanges, layout.auditRefusals("*")],
    max_age: nanos(KEEP_MS),
    discard: DiscardPolicy.Old,
  };
}

/** Resolves to whether it existed. */
export async function deleteAuditStream({ manager, layout }: JetStream): Promise<boolean> {
  const deletion = manager.streams.delete(layout.auditStream);
  return (await ignoreErrors(["streamNotFound"], deletion)) === true;
}

export function auditIsOff(refusal?: string): string {
  const cause = refusal === undefined ? "" : ` (${refusal})`;
  return (
    `storing the audit trail is off, as JetStream has no room for its stream${cause}; ` +
    "its entries are only in the gateway's log"
  );
}
