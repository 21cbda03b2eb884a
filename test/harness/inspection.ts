import { once } from "node:events";
import { connect, createServer } from "node:net";
import { type Defer, Process } from "./command.ts";
import { type Server, startServer } from "./servers.ts";
import { User } from "./user.ts";

/** A client command that a test can watch, or kill, while it runs. */
export function spawnAs(defer: Defer, user: User, args: string[]) {
  const process = new Process([...args, "--server", user.url, "-n", user.namespace]);
  defer(() => process.stop());
  return process;
}

/** Resolves once `tail` is listening. */
export async function startTail(defer: Defer, user: User, args: string[]) {
  const process = spawnAs(defer, user, args);
  await process.printed(/Listening/, "stderr");
  return process;
}

/** A second gateway, which a test can halt at a chosen request to NATS. */
export async function haltableGateway(defer: Defer, mesh: Server, namespace: string) {
  const { url, ...gateway } = await haltable(defer, mesh, "gateway");
  return { ...gateway, user: new User(url, namespace) };
}

/** One more replica of a service, which a test can halt at a chosen request to NATS. */
export async function haltable(defer: Defer, mesh: Server, service: string) {
  let trap: { text: string; spring: (goOn: () => void) => void } | undefined;
  const relay = createServer((replica) => {
    const nats = connect(Number(new URL(mesh.nats).port), "127.0.0.1");
    for (const socket of [replica, nats]) {
      socket.setNoDelay().on("error", () => {});
      socket.on("close", () => [replica, nats].forEach((each) => each.destroy()));
    }
    nats.pipe(replica);
    let before = "";
    replica.on("data", (chunk: Buffer) => {
      const text = before + chunk.toString("latin1");
      before = text.slice(-64);
      if (!trap || !text.includes(trap.text)) return void nats.write(chunk);
      replica.pause();
      trap.spring(() => nats.write(chunk, () => replica.resume()));
      trap = undefined;
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  defer(() => relay.close());

  const { port } = relay.address() as { port: number };
  const { url, process } = await startServer(defer, [
    "serve",
    service,
    "--nats",
    `127.0.0.1:${port}`,
    ...(service === "gateway" ? (mesh.gatewayFlags ?? []) : []),
  ]);
  return {
    process,
    url,
    /**
     * Halts the replica just before it sends this text, and resolves to a function that resumes it.
     */
    haltAt: (text: string) => new Promise<() => void>((spring) => (trap = { text, spring })),
  };
}
