import type { JetStreamManager } from "@nats-io/jetstream";
import type { Layout } from "./layout.ts";
import type { NatsClient } from "./client.ts";

/** One installation's way into JetStream. */
export interface JetStream {
  readonly client: NatsClient;
  readonly manager: JetStreamManager;
  /** Unset for the JetStream of the server or cluster that we talk to. */
  readonly domain: string | undefined;
  /** `$JS.API`, or a domain's. */
  readonly apiPrefix: string;
  /** Goes before a bucket's subjects, which reach another domain only through its API. */
  readonly bucketPrefix: string;
  readonly layout: Layout;
}

/** Unset, nats-server 2.15 refuses a stream's 1,001st consumer. An account may allow fewer. */
export async function consumerLimit({ manager }: JetStream): Promise<number> {
  const { limits, tiers = {} } = await manager.getAccountInfo();
  const allowed = [limits, ...Object.values(tiers).flatMap((tier) => tier?.limits ?? [])];
  return Math.min(100_000, ...allowed.map((each) => each.max_consumers).filter((most) => most > 0));
}

/** From nats-server 2.12. JetStream is asked, as the server that we talk to may be only a leaf. */
export async function hasAtomicBatches({ manager }: JetStream): Promise<boolean> {
  const { api } = await manager.getAccountInfo();
  return (api.level ?? 0) >= 2;
}
