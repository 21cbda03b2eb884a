import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { availableParallelism, cpus, loadavg, machine, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { commandIn } from "../contenders/millrace.ts";
import { natsBinary } from "../contenders/nats.ts";
import { runNode } from "../contenders/node.ts";
import { Scope } from "../contenders/scope.ts";
import { spreadOf } from "../measure/statistics.ts";

export interface Machine {
  readonly processor: string;
  readonly cores: number;
  readonly memoryGb: number;
  readonly system: string;
  /**
   * The time of one fsync in the temporary folder, which holds the streams. Near 0 on a RAM disk.
   */
  readonly fsyncMs: number;
  /** Over the minute before the run. */
  readonly loadAverage: number;
  readonly node: string;
  readonly nats: string;
  readonly millrace: string;
  /** The working tree's commit, which need not be the one that MILLRACE_DIST was built from. */
  readonly commit?: string;
}

export async function describeMachine(dist: string): Promise<Machine> {
  const git = spawnSync("git", ["describe", "--always", "--dirty"], { encoding: "utf8" });
  const nats = execFileSync(await natsBinary(), ["--version"], { encoding: "utf8" });
  return {
    processor: cpus()[0]?.model ?? "unknown",
    cores: availableParallelism(),
    memoryGb: totalmem() / 1e9,
    system: `${type()} ${release()} ${machine()}`,
    fsyncMs: await Scope.run(async (scope) => fsyncMs(scope.folder())),
    loadAverage: loadavg()[0] ?? NaN,
    node: process.versions.node,
    nats: nats.replace("nats-server: v", "").trim(),
    millrace: (await runNode([commandIn(dist), "--version"])).trim(),
    commit: git.status === 0 ? git.stdout.trim() : undefined,
  };
}

function fsyncMs(folder: string): number {
  const file = openSync(join(folder, "probe"), "w");
  const timesMs = Array.from({ length: 25 }, () => {
    writeSync(file, Buffer.alloc(1024));
    const startMs = performance.now();
    fsyncSync(file);
    return performance.now() - startMs;
  });
  closeSync(file);
  return spreadOf(timesMs).median;
}
