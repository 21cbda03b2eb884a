import { cp, readdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { COMMAND, type Defer, scratchFolder } from "./command.ts";

/** A copy of the command that fails as soon as it loads this package, for `RunOptions.command`. */
export async function commandWithout(defer: Defer, packageName: string) {
  const folder = await scratchFolder(defer);
  await cp(dirname(COMMAND), folder, { recursive: true });
  let removed = 0;
  for (const file of await readdir(folder)) {
    if (!file.endsWith(".js")) continue;
    const code = await readFile(join(folder, file), "utf8");
    if (!code.includes(`/node_modules/${packageName}/`)) continue;
    await rm(join(folder, file));
    removed++;
  }
  if (removed === 0) throw new Error(`no chunk of the command holds ${packageName}`);
  return join(folder, basename(COMMAND));
}
