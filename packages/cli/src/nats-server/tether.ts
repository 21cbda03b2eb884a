import { type ChildProcess, spawn } from "node:child_process";

/**
 * The shell leaves a watchdog behind and then becomes the server, so the server is our own child
 * and never runs unwatched. The watchdog reads a pipe that closes when we die, however we die, or
 * when the server exits. It signals only its own process group, never a pid that could be recycled.
 *
 * A polite signal would gain nothing: the server logs it to a pipe that nobody reads any more, and
 * dies of that. The pause instead lets it write out the acknowledgements that it has just received.
 */
const WATCHDOG_SCRIPT = `
exec 4<&0 </dev/null
(
  read -r _ <&4
  kill -0 $$ && sleep 0.2
  kill -s KILL 0
) >/dev/null 2>&1 3>&- &
exec "$@" 4<&-
`;

/** Starts a server that dies with this process but does not hear the terminal's Ctrl-C. */
export function spawnTethered(
  binary: string,
  args: readonly string[],
  lockDescriptor: number,
): ChildProcess {
  if (process.platform === "win32") {
    // Windows ends Node's attached children with it, and a hidden one has a console of its own.
    return spawn(binary, args, {
      stdio: ["ignore", "ignore", "pipe", lockDescriptor],
      windowsHide: true,
    });
  }
  return spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT, "millrace-watchdog", binary, ...args], {
    stdio: ["pipe", "ignore", "pipe", lockDescriptor],
    // The watchdog kills its whole process group, so that MUST NOT be ours.
    detached: true,
  });
}
