import { MIB, type Settings } from "@millrace/model";
import type { AccountLimits, JetStreamAccountStats } from "@nats-io/jetstream";
import { callApi } from "../nats/api-request.ts";
import { hasCode, isOutage } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";

/** The account's storage, in bytes of one copy of each stream. */
export interface AccountStorage {
  /** Infinity if the account has no limit. */
  readonly limitBytes: number;
  readonly usedBytes: number;
  /** The bytes reserved by streams that have a `max_bytes`, whether they use them or not. */
  readonly reservedBytes: number;
  readonly limits: AccountLimits;
}

export async function accountStorage(
  jetStream: JetStream,
  replicas: number,
): Promise<AccountStorage> {
  const account = await callApi<JetStreamAccountStats>(jetStream, "INFO");
  const tiers: Partial<Record<string, Usage>> = account.tiers ?? {};
  const tier = tiers[`R${replicas}`];
  const { limits, storage, reserved_storage = 0 }: Usage = tier ?? account;
  // The reported usage counts every replica, and so does the limit of an account without tiers.
  const limit = limits.max_storage / (tier ? 1 : replicas);
  return {
    limitBytes: limit > 0 ? limit : Number.POSITIVE_INFINITY,
    usedBytes: storage / replicas,
    // nats-server 2.10 adds -1 for each stream that has no limit, and the sum wraps around.
    reservedBytes: Number.isSafeInteger(reserved_storage) ? reserved_storage : 0,
    limits,
  };
}

type Usage = Pick<JetStreamAccountStats, "limits" | "storage"> & { reserved_storage?: number };

/** The search runs over powers of two, from 64 KiB to a petabyte, and ends within one per cent. */
const [SMALLEST_POWER, LARGEST_POWER, SEARCH_STEPS] = [16, 50, 12];

/**
 * The storage that a standalone server has not yet reserved, or infinity in a cluster.
 *
 * No request tells an account the server's `max_file_store`. But when a stream is created, a
 * standalone server checks its `max_bytes` against that limit before anything else. So this bisects
 * on `max_bytes`. Each request names a subject that is already in use, so no stream is created.
 */
export async function unreservedBytes(jetStream: JetStream): Promise<number> {
  const name = `${jetStream.layout.prefix}_probe`;
  const isTooMuch = async (power: number): Promise<boolean> => {
    const config = {
      name,
      subjects: [jetStream.layout.barrier("dead")],
      max_bytes: Math.floor(2 ** power),
    };
    try {
      await callApi(jetStream, `STREAM.CREATE.${name}`, config);
      return false;
    } catch (error) {
      if (hasCode(error, "diskExhausted")) return true;
      if (isOutage(error)) throw error;
      return false;
    }
  };

  let [fits, exceeds] = [SMALLEST_POWER, LARGEST_POWER];
  if (!(await isTooMuch(exceeds))) return Number.POSITIVE_INFINITY;
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const middle = (fits + exceeds) / 2;
    if (await isTooMuch(middle)) exceeds = middle;
    else fits = middle;
  }
  return Math.floor(2 ** fits);
}

/**
 * The fraction of the account's storage that each stream gets, if the account requires `max_bytes`.
 */
const SHARES = {
  resources: 1 / 32,
  floors: 1 / 64,
  retries: 1 / 64,
  history: 1 / 64,
  index: 1 / 256,
  audit: 1 / 256,
  dead: 1 / 8,
  taken: 1 / 16,
  channel: 1 / 32,
} as const;

const UNLIMITED_ACCOUNT_BYTES = 4_096 * MIB;

export type StreamBudget = Readonly<Record<keyof typeof SHARES, number>>;

/** Each stream's `max_bytes` in an account with `max_bytes_required`, and otherwise undefined. */
export function streamBudget({ limits, limitBytes }: AccountStorage): StreamBudget | undefined {
  if (!limits.max_bytes_required) return undefined;
  const total = Number.isFinite(limitBytes) ? limitBytes : UNLIMITED_ACCOUNT_BYTES;
  const most = limits.storage_max_stream_bytes > 0 ? limits.storage_max_stream_bytes : total;
  const sizes = Object.entries(SHARES).map(([name, share]) => [
    name,
    Math.floor(Math.min(total * share, most)),
  ]);
  return Object.fromEntries(sizes) as StreamBudget;
}

/**
 * Limits each channel to its share of the account's storage, unless `--max-backlog-bytes` is set.
 */
export function withinBudget(settings: Settings, budget: StreamBudget | undefined): Settings {
  if (budget === undefined || settings.maxBacklogBytes > 0) return settings;
  return { ...settings, maxBacklogBytes: budget.channel };
}
