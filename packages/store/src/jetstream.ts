import type { JetStreamManager } from "@nats-io/jetstream";
import type { Layout } from "./layout.ts";
import type { Link } from "./link.ts";

/** One installation's way into JetStream. */
export interface JetStream {
  readonly link: Link;
  readonly manager: JetStreamManager;
  /** `$JS.API`, or a domain's. */
  readonly apiPrefix: string;
  readonly layout: Layout;
}

/** Unset, nats-server 2.15 refuses a stream's 1,001st consumer. */
export const MAX_CONSUMERS = 100_000;
