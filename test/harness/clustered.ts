import { startCluster } from "../faults/cluster.ts";
import { type Defer, scratchFolder } from "./command.ts";
import { type Server, startServer } from "./servers.ts";

export const WANTS_CLUSTER = Boolean(process.env.MILLRACE_TEST_CLUSTER);

/** `up` or `serve gateway` on three NATS nodes, which all hold every stream. `nats` names one. */
export async function startOnCluster(defer: Defer, args: string[]): Promise<Server> {
  const { urls } = await startCluster(defer, await scratchFolder(defer), 3, false);
  const gatewayFlags = ["--stream-replicas", "3"];
  const server = await startServer(defer, [...args, "--nats", urls.join(), ...gatewayFlags]);
  return { ...server, nats: urls[0], gatewayFlags };
}
