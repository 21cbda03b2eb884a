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

  // Publishes that were already queued are still stored after the update. They share one queue
  // with this one, so its answer comes after them all. It asks for a sequence that cannot be the
  // last, so that it is refused and leaves nothing behind.
  const never = ["Nats-Expected-Last-Sequence", String(Number.MAX_SAFE_INTEGER)] as const;
  const answer = await publish(client, barrier, { headers: [never], body: Buffer.of() });
  if (answer.kind === "unavailable")
    throw new UnavailableError(`cannot close ${name}: ${causeOf(answer)}`);
}

/** False also while a lowered limit waits for what is stored to fit. */
export function isConfigured(info: StreamInfo, wanted: WantedConfig): boolean {
  return equalJson({ ...info.config, ...wanted }, info.config);
}

/**
 * JetStream meets a lowered limit by dropping the oldest messages. So one is applied only once all
 * that is stored fits under it, and with the stream closed, so that nothing slips in meanwhile.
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
    // The replicas of a full stream on nats-server 2.10 lose events even if the limit is raised.
    return current.num_replicas > 1 ? next !== current[limit] : isLower(next, current[limit]);
  });
}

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
