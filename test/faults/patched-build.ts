import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { COMMAND, type Defer, scratchFolder } from "../harness/index.ts";

/** Resolves to the command of a copy of the build, in which one piece of code is replaced. */
export async function patchedBuild(defer: Defer, code: string, replacement: string) {
  const copy = await scratchFolder(defer);
  await cp(dirname(COMMAND), copy, { recursive: true });

  let found = 0;
  for (const file of (await readdir(copy)).filter((name) => name.endsWith(".js"))) {
    const pieces = (await readFile(join(copy, file), "utf8")).split(code);
    found += pieces.length - 1;
    await writeFile(join(copy, file), pieces.join(replacement));
  }
  expect(found, `places with ${code}`).toBe(1);
  return join(copy, "millrace.js");
}
