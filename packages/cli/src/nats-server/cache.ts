import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { inspectBinary, isUsable } from "./binary.ts";

/** Downloads and unpacks into an empty folder, and resolves with the binary's path in it. */
export type Download = (scratchDir: string) => Promise<string>;

export function cacheDir(env: NodeJS.ProcessEnv): string {
  const configured = env.XDG_CACHE_HOME;
  // The XDG specification says to ignore a relative path.
  if (configured && isAbsolute(configured)) return join(configured, "millrace");
  return join(env.HOME || homedir(), ".cache", "millrace");
}

/**
 * Resolves with the version now at `target`. The binary arrives by one rename, after it has been
 * seen to run, so racing processes need no lock and nobody finds half a file.
 */
export async function fillCache(
  target: string,
  env: NodeJS.ProcessEnv,
  download: Download,
): Promise<string> {
  await mkdir(dirname(target), { recursive: true });
  const scratchDir = await mkdtemp(join(dirname(target), "fetching-"));
  try {
    const binary = await download(scratchDir);
    const inspection = await inspectBinary(binary, env);
    if (inspection.kind === "unusable") throw new Error(inspection.reason);
    try {
      await rename(binary, target);
    } catch (error) {
      // Windows cannot replace a binary that the winner of the race is already running.
      if (!(await isUsable(target, env))) throw error;
    }
    return inspection.version;
  } finally {
    await rm(scratchDir, { recursive: true, force: true });
  }
}
