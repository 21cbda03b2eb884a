import { connect, type NatsConnection } from "@nats-io/transport-node";
import { test as base } from "vitest";
import { startOnCluster, WANTS_CLUSTER } from "./clustered.ts";
import { type Defer, deferring } from "./command.ts";
import { type Server, startUp } from "./servers.ts";
import { type Behaviour, Service } from "./service.ts";
import { User } from "./user.ts";

export * from "./command.ts";
export * from "./manifests.ts";
export * from "./servers.ts";
export * from "./service.ts";
export * from "./user.ts";

interface Fixtures {
  /** One `up` for the whole file. With `MILLRACE_TEST_CLUSTER` set, its NATS has three nodes. */
  mesh: Server;
  /** A user of `mesh`, in a namespace that no other test has. */
  user: User;
  /** A client of the NATS that `mesh` runs. */
  nats: NatsConnection;
  defer: Defer;
  service: (behaviour?: Behaviour) => Promise<Service>;
}

const startMesh = (defer: Defer) =>
  WANTS_CLUSTER ? startOnCluster(defer, ["up"]) : startUp(defer);

let namespaces = 0;

/* oxlint-disable no-empty-pattern -- vitest reads a fixture's needs from this pattern */
export const test = base.extend<Fixtures>({
  mesh: [({}, use) => deferring(async (defer) => use(await startMesh(defer))), { scope: "file" }],
  user: ({ mesh }, use) => use(new User(mesh.url, `test-${++namespaces}`)),
  defer: ({}, use) => deferring(use),
  service: ({ defer }, use) => use((behaviour) => Service.start(defer, behaviour)),
  nats: async ({ mesh }, use) => {
    const connection = await connect({ servers: mesh.nats });
    await use(connection);
    await connection.close();
  },
});
