import { findNatsServer, type NatsServer, startNatsServer } from "@millrace/cli/nats-server";
import type { Scope } from "./scope.ts";

let found: Promise<string> | undefined;

/** The nats-server binary, which is the same for every contender. */
export function natsBinary(): Promise<string> {
  return (found ??= findNatsServer({ env: process.env, say: console.error }));
}

/** Starts a server with the configuration that `up` gives its own. */
export async function startNats(
  scope: Scope,
  binary: string,
  syncMs: number | "always",
): Promise<NatsServer> {
  const dataDir = scope.folder();
  const server = await startNatsServer({ binary, dataDir, host: "127.0.0.1", port: 0, syncMs });
  scope.onEnd(() => server.stop());
  return server;
}
