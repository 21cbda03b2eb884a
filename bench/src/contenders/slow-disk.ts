import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { Unavailable } from "../report/results.ts";
import { natsBinary, startNats } from "./nats.ts";
import { Scope } from "./scope.ts";

const PROBES = 50;

interface SlowDisk {
  /** A wrapper script to run in place of nats-server. */
  readonly binary: string;
  /** The measured delay that the wrapper adds to one synced write, strace's own cost included. */
  readonly addedMs: number;
}

/** nats-server makes its system calls without libc, so only a tracer can delay them. */
export async function slowDisk(scope: Scope, delayMs: number): Promise<SlowDisk> {
  const real = await natsBinary();
  const binary = join(scope.folder(), "nats-server");
  const strace = [
    // With -D, nats-server keeps the wrapper's process id, and so its signals and its CPU time.
    "strace -D -f --seccomp-bpf -qq -o /dev/null -e signal=none",
    `-e trace=fsync,fdatasync -e inject=fsync,fdatasync:delay_exit=${delayMs * 1000}`,
  ].join(" ");
  const quoted = `'${real.replaceAll("'", String.raw`'\''`)}'`;
  writeFileSync(binary, `#!/bin/sh\nexec ${strace} ${quoted} "$@"\n`, { mode: 0o755 });

  const slowMs = await quickestWriteMs(binary).catch((error: Error) => {
    throw new Unavailable(`it needs strace, and the right to trace a child: ${error.message}`);
  });
  const addedMs = slowMs - (await quickestWriteMs(real));
  if (addedMs < delayMs * 0.9) {
    throw new Unavailable(`strace added ${addedMs.toFixed(2)} ms to a write, not ${delayMs} ms`);
  }
  return { binary, addedMs };
}

/** The fastest of many synced writes, since a busy machine can only make one slower. */
function quickestWriteMs(binary: string): Promise<number> {
  return Scope.run(async (scope) => {
    const connection = await connect({ servers: (await startNats(scope, binary, "always")).url });
    scope.onEnd(() => connection.close());
    await (await jetstreamManager(connection)).streams.add({ name: "probe" });

    const js = jetstream(connection);
    let quickestMs = Infinity;
    for (let probe = 0; probe < PROBES; probe++) {
      const startMs = performance.now();
      await js.publish("probe");
      quickestMs = Math.min(quickestMs, performance.now() - startMs);
    }
    return quickestMs;
  });
}
