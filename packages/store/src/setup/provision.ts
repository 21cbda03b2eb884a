import type { Settings } from "@millrace/model";
import { FORMAT_VERSION, type Log, messageOf } from "@millrace/runtime";
import { type Bucket, bucketConfig } from "../kv/bucket.ts";
import { LETTER_STREAMS, letterStreamConfig } from "../dead-letters/dead-letter-store.ts";
import { ConflictError, IncompatibleError, isRefusal, ignoreErrors } from "../nats/errors.ts";
import { consumerLimit, type JetStream } from "../nats/jetstream.ts";
import { reconfigure, type WantedConfig } from "../streams/reconfigure.ts";
import { retryConfig } from "../consume/retry-records.ts";
import {
  accountStorage,
  type StreamBudget,
  streamBudget,
  withinBudget,
} from "../storage/limits.ts";

const OLDEST_SERVER = [2, 10, 27];

export function checkServer(version: string): void {
  const parts = version.split(/[.-]/, 3).map(Number);
  const differing = OLDEST_SERVER.findIndex((least, index) => parts[index] !== least);
  if (differing !== -1 && (parts[differing] ?? 0) < (OLDEST_SERVER[differing] ?? 0)) {
    const oldest = OLDEST_SERVER.join(".");
    throw new IncompatibleError(`nats-server ${version} is too old; use ${oldest} or later`);
  }
}

/** The version of what is stored. It is written last, so with none the installation is not whole. */
export async function formatOf(resources: Bucket): Promise<number | undefined> {
  await ignoreErrors(["streamNotFound"], resources.sync());
  const format = resources.entry("format")?.value as { version: number } | undefined;
  if (format && format.version > FORMAT_VERSION) {
    throw new IncompatibleError(
      `the stored data has format version ${format.version}, and this Millrace reads up to ` +
        `${FORMAT_VERSION}; upgrade Millrace`,
    );
  }
  return format?.version;
}

/** Another gateway may be first. `upgradedAtMs` is given if the data comes from format 1. */
export async function writeFormat(resources: Bucket, upgradedAtMs?: number): Promise<void> {
  const previous = resources.entry("format")?.value as { version: number } | undefined;
  if (previous?.version === FORMAT_VERSION) return;
  try {
    await resources.write("format", { version: FORMAT_VERSION, upgradedAtMs }, previous);
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
  }
}

/**
 * Makes the streams that every mesh has, or brings them in line with `settings`. Safe to race.
 * Resolves to the settings, with the limits that the account adds.
 */
export async function provision(
  jetStream: JetStream,
  settings: Settings,
  log: Log,
): Promise<Settings> {
  const { layout } = jetStream;
  const { info } = jetStream.client.nats;
  // Asked to change a stream that it already has, a lone server may agree and keep one copy.
  if (settings.streamReplicas > 1 && !info?.cluster && jetStream.domain === undefined) {
    throw new IncompatibleError(
      `--stream-replicas ${settings.streamReplicas} needs a cluster, and this nats-server is alone`,
    );
  }
  const budget = streamBudget(await accountStorage(jetStream, settings.streamReplicas));
  const ensure = (name: keyof StreamBudget, config: WantedConfig): Promise<void> =>
    ensureStream(
      jetStream,
      {
        ...config,
        num_replicas: settings.streamReplicas,
        ...(budget && { max_bytes: budget[name] }),
      },
      layout.barrier(name),
    );
  await Promise.all([
    ...(["resources", "floors"] as const).map((name) => ensure(name, bucketConfig(layout, name))),
    ...LETTER_STREAMS.map((letterStream) =>
      ensure(letterStream, letterStreamConfig(layout, letterStream, settings)),
    ),
  ]);
  try {
    await ensure("retries", retryConfig(layout));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    log.warn(retriesAreOff(error.message));
  }
  return withinBudget(settings, budget);
}

export function retriesAreOff(refusal: string): string {
  return (
    `counting attempts is off, as JetStream has no room for that stream (${refusal}); every ` +
    "delivery counts as an attempt, and an edit does not reschedule events that wait for a retry"
  );
}

/** Applies a lowered limit on dead letters, which has to wait until those that are stored fit. */
export async function applyDeadLetterLimit(
  jetStream: JetStream,
  settings: Settings,
): Promise<void> {
  const { layout } = jetStream;
  for (const letterStream of LETTER_STREAMS) {
    await reconfigure(
      jetStream,
      letterStreamConfig(layout, letterStream, settings),
      layout.barrier(letterStream),
    );
  }
}

/** Says why JetStream is silent, and throws if waiting will not help. */
export async function explainNoAnswer(
  { manager }: JetStream,
  domain: string | undefined,
): Promise<string> {
  const answer = await manager.getAccountInfo().then(() => "", messageOf);
  if (/not enabled for account/i.test(answer) && domain === undefined) {
    throw new IncompatibleError("JetStream is not enabled for this NATS account");
  }
  return domain === undefined ? "JetStream" : `JetStream in the domain ${domain} (--nats-domain)`;
}

async function ensureStream(
  jetStream: JetStream,
  wanted: WantedConfig,
  barrier: string,
): Promise<void> {
  const { streams } = jetStream.manager;
  if (await ignoreErrors(["streamNotFound"], streams.info(wanted.name))) {
    await reconfigure(jetStream, wanted, barrier);
  } else {
    await streams.add({ ...wanted, max_consumers: await consumerLimit(jetStream) });
  }
}
