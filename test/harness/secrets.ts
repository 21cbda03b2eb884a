import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test as base, type Defer, deferring, scratchFolder, startUp } from "./index.ts";

/** `up` with a `--secrets` folder. `put` writes a secret's file. */
export async function startWithSecrets(defer: Defer, args: string[] = []) {
  const folder = join(await scratchFolder(defer), "secrets");
  await mkdir(folder);
  const mesh = await startUp(defer, ["--secrets", folder, ...args]);
  const put = (name: string, value: string) => writeFile(join(folder, name), value);
  return { ...mesh, folder, put };
}

export const test = base.extend<{ mesh: Awaited<ReturnType<typeof startWithSecrets>> }>({
  mesh: [
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    ({}, use) => deferring(async (defer) => use(await startWithSecrets(defer))),
    { scope: "file" },
  ],
});
