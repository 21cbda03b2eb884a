import type { Settings } from "@millrace/model";
import { FORMAT_VERSION, type Log, messageOf } from "@millrace/runtime";
import { auditIsOff, auditStreamConfig, deleteAuditStream } from "../audit/stream.ts";
import { type Retries, retryConfig } from "../consume/retry-records.ts";
import { LETTER_STREAMS, letterStreamConfig } from "../dead-letters/dead-letter-store.ts";
import {
  deleteHistoryStreams,
  HISTORY_STREAMS,
  historyIsOff,
  historyStreamConfig,
} from "../history/streams.ts";
import { type Bucket, bucketConfig } from "../kv/bucket.ts";
import type { Resources } from "../kv/resources.ts";
import { ConflictError, ignoreErrors, IncompatibleError, isRefusal } from "../nats/errors.ts";
import { consumerLimit, type JetStream } from "../nats/jetstream.ts";
import {
  accountStorage,
  type StreamBudget,
  streamBudget,
  withinBudget,
} from "../storage/limits.ts";
import { reconfigure, type WantedConfig } from "../streams/reconfigure.ts";

const OLDEST_SERVER = [2, 10, 27];

export function checkServer(version: string): void {
  const parts = version.split(/[.-]/, 3).map(Number);
  const differing = OLDEST_SERVER.findIndex((least, index) => parts[index] !== least);
  if (differing !== -1 && (parts[differing] ?? 0) < (OLDEST_SERVER[differing] ?? 0)) {
    const oldest = OLDEST_SERVER.join(".");
    throw new IncompatibleError(`nats-server ${version} is too old; use ${oldest} or later`);
  }
}

/**
 * The format version of the stored data. It is written last, so undefined means that the
 * installation is not fully set up.
 */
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

/** A key of the resources bucket, which is there from the start of a restore to its end. */
export const RESTORING = "restoring";

export function isBeingRestored(resources: Bucket): boolean {
  return resources.entry(RESTORING)?.value !== undefined;
}

/**
 * Stores the format version, unless another gateway does so first. `upgradedAtMs` is given if the
 * data has just been upgraded from format 1.
 */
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
 * Creates the streams that every installation has, or updates them to match `settings`. Several
 * gateways may do this at once. Resolves to the settings, with any limits that the account adds.
 */
export async function provision(
  jetStream: JetStream,
  settings: Settings,
  log: Log,
): Promise<Settings> {
  const { layout } = jetStream;
  const { info } = jetStream.client.nats;
  // Check this here, because a standalone server may accept more replicas for an existing stream
  // and still keep only one copy.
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
  try {
    await ensure("audit", auditStreamConfig(layout));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    log.warn(auditIsOff(error.message));
  }
  try {
    for (const stream of HISTORY_STREAMS) await ensure(stream, historyStreamConfig(layout, stream));
  } catch (error) {
    if (!isRefusal(error)) throw error;
    await deleteHistoryStreams(jetStream);
    const historyOff = historyIsOff(error.message);
    log.warn(historyOff);
    return withinBudget({ ...settings, historyOff }, budget);
  }
  return withinBudget(settings, budget);
}

/**
 * For an account that has no room for another stream: deletes one that matters less than a channel.
 * History goes first, then the audit trail, and then the count of attempts. Resolves to false if none
 * was left.
 */
export async function giveUpStream(
  {
    jetStream,
    resources,
    retries,
  }: { jetStream: JetStream; resources: Resources; retries: Retries },
  refusal: string,
  log: Log,
): Promise<boolean> {
  if (await deleteHistoryStreams(jetStream)) {
    const historyOff = historyIsOff(refusal);
    log.warn(historyOff);
    await resources.writeSettings({ ...resources.settings, historyOff });
    return true;
  }
  if (await deleteAuditStream(jetStream)) {
    log.warn(auditIsOff(refusal));
    return true;
  }
  const isDeleted = await retries.deleteStream();
  if (isDeleted) log.warn(retriesAreOff(refusal));
  return isDeleted;
}

function retriesAreOff(refusal: string): string {
  return (
    `counting attempts is off, as JetStream has no room for that stream (${refusal}); every ` +
    "delivery counts as an attempt, and an edit does not reschedule events that wait for a retry"
  );
}

/** Applies a lowered limit on dead letters. It takes effect only once the stored letters fit. */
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

/** Names what to wait for when JetStream does not answer, and throws if waiting will not help. */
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

export async function ensureStream(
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
