import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./command.ts";

let building: Promise<{ stdout: string }> | undefined;

/** A path under the last release's `dist` or `docs`. The first call on a machine builds it. */
export async function releasedFile(path: string): Promise<string> {
  building ??= promisify(execFile)(process.execPath, ["scripts/build-release.mjs"], { cwd: ROOT });
  return join((await building).stdout.trim(), path);
}

/** The last release's command, for `RunOptions.command`. */
export async function releasedCommand(): Promise<string> {
  return releasedFile("dist/millrace.js");
}
