import { open, readdir } from "node:fs/promises";
import { join } from "node:path";

/** A file may be gone by now, and not every system can open or sync a folder. */
const HARMLESS = new Set(["ENOENT", "EISDIR", "EPERM", "EINVAL"]);

/** Syncs JetStream's files and folders in a data folder to disk. */
export async function syncTree(dataDir: string): Promise<void> {
  await syncPath(dataDir);
  await syncFolder(join(dataDir, "jetstream"));
}

async function syncFolder(folder: string): Promise<void> {
  for (const entry of (await readdir(folder, { withFileTypes: true }).catch(ignoreHarmless)) ??
    []) {
    const path = join(folder, entry.name);
    await (entry.isDirectory() ? syncFolder(path) : syncPath(path));
  }
  await syncPath(folder);
}

async function syncPath(path: string): Promise<void> {
  const handle = await open(path).catch(ignoreHarmless);
  try {
    await handle?.sync().catch(ignoreHarmless);
  } finally {
    await handle?.close();
  }
}

function ignoreHarmless(error: NodeJS.ErrnoException): undefined {
  if (!HARMLESS.has(error.code ?? "")) throw error;
  return undefined;
}
