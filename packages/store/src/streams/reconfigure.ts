import { equalJson } from "@millrace/model";
import type { StreamConfig, StreamInfo } from "@nats-io/jetstream";
import { UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { causeOf, publish } from "../nats/publish.ts";

export type WantedConfig = Partial<StreamConfig> & { readonly name: string };

/** Once this resolves, the stream stores nothing more. It keeps `barrier` as its only subject. */
export async function closeStream(
  { manager, client }: JetStream,
  name: string,
  barrier: string,
): Promise<void> {
  await manager.streams.update(name, { subjects: [barrier] });

  // The stream still stores publishes that were queued before the update. This publish joins the
  // same queue, so its answer comes after all of them. It expects an impossible last sequence, so
  // that it is refused and leaves no message behind.
  const never = ["Nats-Expected-Last-Sequence", String(Number.MAX_SAFE_INTEGER)] as const;
  const answer = await publish(client, barrier, { headers: [never], body: Buffer.of() });
  if (answer.kind === "unavailable")
    throw new UnavailableError(`cannot close ${name}: ${causeOf(answer)}`);
}

/**
 * Whether the stream has the wanted configuration. False while a lowered limit is not yet applied.
 */
export function isConfigured(info: StreamInfo, wanted: WantedConfig): boolean {
  return equalJson({ ...info.config, ...wanted }, info.config);
}

/**
 * Updates a stream's configuration without losing messages. JetStream enforces a lowered limit by
 * dropping the oldest messages. So such a limit is applied only once everything stored fits under
 * it, and the stream is closed meanwhile, so that nothing arrives between the check and the update.
 */
export async function reconfigure(
  jetStream: JetStream,
  wanted: WantedConfig,
  barrier: string,
): Promise<void> {
  const { streams } = jetStream.manager;
  let info = await streams.info(wanted.name);
  const safe = withoutLoss(wanted, info);
  if (isConfigured(info, safe)) return;

  if (mustClose(safe, info.config)) {
    await closeStream(jetStream, wanted.name, barrier);
    info = await streams.info(wanted.name);
  }
  await streams.update(wanted.name, withoutLoss(wanted, info));
}

function mustClose(wanted: WantedConfig, current: StreamConfig): boolean {
  return (["max_msgs", "max_bytes"] as const).some((limit) => {
    const next = wanted[limit] ?? current[limit];
    // On nats-server 2.10, a full replicated stream can lose events even when a limit is raised.
    return current.num_replicas > 1 ? next !== current[limit] : isLower(next, current[limit]);
  });
}

/** The wanted configuration, except for any limit that the stored messages would exceed. */
function withoutLoss(wanted: WantedConfig, { config, state }: StreamInfo): WantedConfig {
  return {
    ...wanted,
    ...(isLower(wanted.max_msgs, state.messages) && { max_msgs: config.max_msgs }),
    ...(isLower(wanted.max_bytes, state.bytes) && { max_bytes: config.max_bytes }),
  };
}

/** To JetStream, -1 is no limit. */
function isLower(limit: number | undefined, other: number): boolean {
  return limit !== undefined && limit !== -1 && (other === -1 || limit < other);
}
