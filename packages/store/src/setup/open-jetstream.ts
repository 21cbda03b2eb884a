import type { NatsConnection } from "@millrace/runtime";
import { jetstreamManager } from "@nats-io/jetstream";
import { NatsClient } from "../nats/client.ts";
import { IncompatibleError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";
import { Layout } from "../nats/layout.ts";
import { checkServer } from "./provision.ts";

/** Makes the clients for one installation. It does not wait for JetStream to answer. */
export async function openJetStream(
  nats: NatsConnection,
  { prefix, domain }: { readonly prefix: string; readonly domain?: string },
): Promise<JetStream> {
  checkServer(nats.info?.version ?? "0");
  // A leaf node, or one node of a cluster, may have JetStream off and still reach another's.
  if (!nats.info?.jetstream && !nats.info?.cluster && domain === undefined) {
    throw new IncompatibleError("this nats-server has JetStream turned off; start it with -js");
  }
  const apiPrefix = domain === undefined ? "$JS.API" : `$JS.${domain}.API`;
  const layout = new Layout(prefix);
  return {
    client: new NatsClient(nats, layout.inboxes),
    manager: await jetstreamManager(nats, { apiPrefix, checkAPI: false }),
    domain,
    apiPrefix,
    bucketPrefix: domain === undefined ? "" : `${apiPrefix}.`,
    layout,
  };
}
