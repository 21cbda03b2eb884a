import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { UserError } from "@millrace/operations";
import { codeOf } from "./failure.ts";

// Node passes these flags on to the system, but has no names for them.
const BSD_EXCLUSIVE_LOCK = 0x20;
const WINDOWS_NO_SHARING = 0x1000_0000;

const READ_WRITE_CREATE = constants.O_RDWR | constants.O_CREAT;

/**
 * Resolves with a descriptor that holds the kernel's lock on `path`, or with nothing if the lock is
 * taken. It lasts until every process that has the descriptor has closed it or died. Nothing about
 * it is on disk, so no crash, reboot or copy can leave a stale one.
 */
export async function tryLockFile(path: string): Promise<number | undefined> {
  switch (process.platform) {
    case "win32":
      return lockByOpening(path, WINDOWS_NO_SHARING);
    case "darwin":
    case "freebsd":
    case "netbsd":
    case "openbsd":
      return lockByOpening(path, BSD_EXCLUSIVE_LOCK | constants.O_NONBLOCK);
    default:
      return lockWithFlock(path);
  }
}

function lockByOpening(path: string, flags: number): number | undefined {
  try {
    return openSync(path, READ_WRITE_CREATE | flags);
  } catch (error) {
    if (codeOf(error) === "EAGAIN" || codeOf(error) === "EBUSY") return undefined;
    throw error;
  }
}

async function lockWithFlock(path: string): Promise<number | undefined> {
  const descriptor = openSync(path, READ_WRITE_CREATE);
  let locked = false;
  try {
    locked = await runFlock(descriptor);
    return locked ? descriptor : undefined;
  } finally {
    if (!locked) closeSync(descriptor);
  }
}

/** Node has no flock call. The program locks the open file that it shares with us, and exits. */
async function runFlock(descriptor: number): Promise<boolean> {
  const flock = spawn("flock", ["-n", "3"], {
    stdio: ["ignore", "ignore", "pipe", descriptor],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? ""}` },
  });
  let complaint = "";
  flock.stderr?.on("data", (chunk: Buffer) => {
    complaint += chunk.toString();
  });
  try {
    await once(flock, "close");
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    throw new UserError(
      "The flock program is needed to lock the data folder. " +
        "Install util-linux, or join a running server with --nats.",
    );
  }
  if (complaint !== "") throw new Error(complaint.trim());
  return flock.exitCode === 0;
}
