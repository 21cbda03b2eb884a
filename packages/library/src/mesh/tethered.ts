/**
 * Runs the command for as long as standard input is open. The other end of that pipe closes when
 * the test's process ends, however it ends.
 */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// Not --ephemeral: this folder must also go when the command exits abruptly, on a broken pipe.
const data = mkdtempSync(join(tmpdir(), "millrace-mesh-"));
process.env.MILLRACE_DATA = data;
process.on("exit", () => rmSync(data, { recursive: true, force: true, maxRetries: 5 }));

// The test's process may have ended, which closes the pipe that the log goes to.
process.stderr.on("error", () => {});
process.stdin.resume().once("close", () => {
  // The command listens for SIGTERM only once it has started something. Before that, just exit.
  if (!process.emit("SIGTERM")) process.exit();
});

await import(new URL("../millrace.js", import.meta.url).href);
process.exit();
