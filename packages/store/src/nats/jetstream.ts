import type { JetStreamManager } from "@nats-io/jetstream";
import type { NatsClient } from "./client.ts";
import type { Layout } from "./layout.ts";

/** The clients and the names with which one installation reaches JetStream. */
export interface JetStream {
  readonly client: NatsClient;
  readonly manager: JetStreamManager;
  /** The JetStream domain. Undefined for the server or cluster that we are connected to. */
  readonly domain: string | undefined;
  /** `$JS.API`, or a domain's. */
  readonly apiPrefix: string;
  /**
   * The prefix for writes to a bucket. They can reach another domain only through its API prefix.
   */
  readonly bucketPrefix: string;
  readonly layout: Layout;
  /**
   * How many of a reader's events after a sequence are cancelled. JetStream counts those as pending
   * until a dispatcher reaches and skips them.
   */
  readonly countCancelled?: (stream: string, reader: string, after: number) => number;
}

/**
 * The `max_consumers` to give a new stream. Without one, nats-server 2.15 refuses the stream's
 * 1,001st consumer. The account's own limit applies if it is lower.
 */
export async function consumerLimit({ manager }: JetStream): Promise<number> {
  const { limits, tiers = {} } = await manager.getAccountInfo();
  const allowed = [limits, ...Object.values(tiers).flatMap((tier) => tier?.limits ?? [])];
  return Math.min(100_000, ...allowed.map((each) => each.max_consumers).filter((most) => most > 0));
}

/**
 * Whether JetStream supports atomic batches, which came with nats-server 2.12. The version of the
 * server that we are connected to does not tell, because that server may be only a leaf node.
 */
export async function hasAtomicBatches({ manager }: JetStream): Promise<boolean> {
  const { api } = await manager.getAccountInfo();
  return (api.level ?? 0) >= 2;
}
