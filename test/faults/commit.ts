import {
  closeSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  watch,
} from "node:fs";
import { join } from "node:path";
import type { NatsNode } from "./nats-node.ts";

/** Producers write to entry streams, and dispatchers to inner ones. */
export type StreamRole = "entry" | "inner";

/** A signal takes a moment to stop every thread. */
const STOPPING_MS = 20;
const tail = Buffer.alloc(64 * 1024);

/**
 * Freezes a node when it has written part of an atomic batch to a stream, and resolves to whether
 * it did so in time. That state lasts for about a millisecond, too short to see and then act on.
 * So the node is frozen at each write, and goes on unless the block file shows an open batch.
 */
export function freezeInCommit(node: NatsNode, role: StreamRole, timeoutMs: number) {
  return new Promise<boolean>((resolve) => {
    let confirming: NodeJS.Timeout | undefined;

    function onWrite(block: string) {
      if (confirming) return;
      node.signal("SIGSTOP");
      if (!endsInOpenBatch(block)) return node.signal("SIGCONT");
      confirming = setTimeout(() => {
        confirming = undefined;
        if (endsInOpenBatch(block)) end(true);
        else node.signal("SIGCONT");
      }, STOPPING_MS);
    }

    function end(isInCommit: boolean) {
      clearTimeout(deadline);
      clearTimeout(confirming);
      for (const watcher of watchers) watcher?.close();
      node.signal("SIGSTOP");
      resolve(isInCommit);
    }

    const watchers = blockFolders(node, role).map((folder) =>
      unlessGone(() =>
        watch(folder, (_change, file) => {
          if (file?.endsWith(".blk")) onWrite(join(folder, file));
        }),
      ),
    );
    const deadline = setTimeout(() => end(false), timeoutMs);
  });
}

function blockFolders({ streamsFolder }: NatsNode, role: StreamRole) {
  function roleOf(stream: string): StreamRole {
    const config = readFileSync(join(streamsFolder, stream, "meta.inf"), "utf8");
    return /"millrace\.(sequences|brokers)\./.test(config) ? "entry" : "inner";
  }
  return readdirSync(streamsFolder)
    .filter((stream) => stream.includes("_channel_") && unlessGone(() => roleOf(stream)) === role)
    .map((stream) => join(streamsFolder, stream, "msgs"));
}

/** Each message of a batch has the first header, and the last has the second after it. */
function endsInOpenBatch(block: string) {
  const file = unlessGone(() => openSync(block, "r"));
  if (file === undefined) return false;
  const from = Math.max(0, fstatSync(file).size - tail.length);
  const bytes = tail.subarray(0, readSync(file, tail, 0, tail.length, from));
  closeSync(file);
  return bytes.lastIndexOf("Nats-Batch-Sequence") > bytes.lastIndexOf("Nats-Batch-Commit");
}

/** The server removes blocks and streams as it goes. */
function unlessGone<Result>(read: () => Result) {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
