import { startCluster } from "../faults/cluster.ts";
import { type Defer, scratchFolder } from "./command.ts";
import { type Server, startServer } from "./servers.ts";

/** `up` on three NATS nodes, each of which holds every stream. Its `nats` names the first. */
export async function startUpOnCluster(defer: Defer): Promise<Server> {
  const { urls } = await startCluster(defer, await scratchFolder(defer), 3);
  const gatewayFlags = ["--stream-replicas", "3"];
  const server = await startServer(defer, ["up", "--nats", urls.join(), ...gatewayFlags]);
  return { ...server, nats: urls[0], gatewayFlags };
}
