import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import type { Defer } from "./command.ts";
import { startUp } from "./servers.ts";
import { User } from "./user.ts";

/** Starts `up` with these flags, and connects a JetStream manager to its NATS. */
export async function startInspected(defer: Defer, ...args: string[]) {
  const mesh = await startUp(defer, args);
  const nats = await connect({ servers: mesh.nats, reconnect: false });
  defer(() => nats.close());
  const [user, manager] = [new User(mesh.url), await jetstreamManager(nats)];
  const stateOf = async (stream: string) => (await manager.streams.info(stream)).state;
  return { mesh, nats, user, manager, stateOf };
}
