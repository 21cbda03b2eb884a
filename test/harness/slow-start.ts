import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { COMMAND, type Defer, type Process, scratchFolder } from "./command.ts";

/** SIGTERM ends the pause too, since a server finishes starting before it stops. */
const PAUSE = `await new Promise((resume) => {
  process.once("SIGUSR2", resume).once("SIGTERM", resume);
  console.error("paused in its start");
});`;

/** A copy of the command that pauses as it loads a service's actors, for `RunOptions.command`. */
export async function commandPausingAt(defer: Defer, service: string) {
  const folder = await scratchFolder(defer);
  await cp(dirname(COMMAND), folder, { recursive: true });
  for (const file of await readdir(folder)) {
    if (!file.endsWith(".js")) continue;
    const code = await readFile(join(folder, file), "utf8");
    if (!code.includes(`\n// services/${service}/src/`)) continue;
    await writeFile(join(folder, file), `${code}\n${PAUSE}\n`);
    return join(folder, basename(COMMAND));
  }
  throw new Error(`no chunk of the command holds the ${service} service`);
}

/** Waits until a run of that command has paused, and resolves to a function that resumes it. */
export async function pauseOf(process: Process) {
  await process.printed(/paused in its start/, "stderr");
  return () => process.signal("SIGUSR2");
}
