import { fileURLToPath } from "node:url";
import { natsBinary, startNats } from "./nats.ts";
import { startNode } from "./node.ts";
import type { Relay } from "./relay.ts";
import type { Scope } from "./scope.ts";
import { watchStreams } from "./streams.ts";

const LAZY_SYNC_MS = 120_000;

function bundled(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

export async function startMemoryRelay(scope: Scope, subscriber: string): Promise<Relay> {
  const { url, pid } = await startNode(scope, [bundled("memory.js"), subscriber]);
  const undelivered: Relay["undelivered"] = async () => ({ unfinished: 0, deadLetters: 0 });
  return { address: new URL(url), pids: [pid], natsPids: [], undelivered };
}

export async function startPlainRelay(scope: Scope, subscriber: string): Promise<Relay> {
  const nats = await startNats(scope, await natsBinary(), LAZY_SYNC_MS);
  const { url, pid } = await startNode(scope, [bundled("plain.js"), subscriber, nats.url]);
  const undelivered = await watchStreams(scope, nats.url);
  return { address: new URL(url), pids: [pid], natsPids: [nats.pid], undelivered };
}
