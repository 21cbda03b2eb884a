import { closeSync, rmSync } from "node:fs";
import { access, constants, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "@millrace/operations";
import { codeOf, reasonOf } from "./failure.ts";
import { tryLockFile } from "./file-lock.ts";

/** Longer than a server outlives a killed parent, so that an immediate restart gets the folder. */
const LOCK_WAIT_MS = 1500;
const LOCK_RETRY_MS = 40;

export interface DataFolder {
  readonly path: string;
  readonly configFile: string;
  /** The server MUST inherit this, so that the folder stays locked while it outlives us. */
  readonly lockDescriptor: number;
  release(): void;
}

/** Creates the folder if need be, locks it, and only then writes the server's configuration. */
export async function claimDataFolder(path: string, config: string): Promise<DataFolder> {
  try {
    await mkdir(path, { recursive: true });
    await access(path, constants.W_OK);
    return await lockAndConfigure(path, config);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const problem =
      codeOf(error) === "EEXIST"
        ? `The data folder ${path} is a file. Move it`
        : `Cannot write to the data folder ${path} (${reasonOf(error)}). Make it writable`;
    throw new UserError(`${problem}, or choose another folder with --data.`, { cause: error });
  }
}

async function lockAndConfigure(path: string, config: string): Promise<DataFolder> {
  const pidFile = join(path, "up.pid");
  const configFile = join(path, "nats-server.conf");
  // The lock file is never removed: two processes could then lock two files of the same name.
  const lockDescriptor = await waitForLock(join(path, "lock"));
  if (lockDescriptor === undefined) throw await inUseError(path, pidFile);

  try {
    await writeFile(pidFile, `${process.pid}\n`);
    await writeFile(configFile, config);
  } catch (error) {
    closeSync(lockDescriptor);
    throw error;
  }

  const release = (): void => {
    try {
      rmSync(pidFile);
    } catch {
      // The pid is only for messages, and the next owner overwrites it.
    }
    closeSync(lockDescriptor);
  };
  return { path, configFile, lockDescriptor, release };
}

async function waitForLock(lockFile: string): Promise<number | undefined> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    const descriptor = await tryLockFile(lockFile);
    if (descriptor !== undefined || performance.now() >= deadline) return descriptor;
    await delay(LOCK_RETRY_MS);
  }
}

async function inUseError(path: string, pidFile: string): Promise<UserError> {
  const pid = await readFile(pidFile, "utf8").catch(() => "");
  return new UserError(
    `The data folder ${path} is in use by another millrace up (pid ${pid.trim() || "unknown"}). ` +
      "Stop that one, or choose another folder with --data.",
  );
}
