import { execFile } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect } from "vitest";
import { at, ROOT, scratchFolder, sequence, startUp, test, User } from "./harness/index.ts";

/** As on a user's machine, where no package manager has started the shell. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|pnpm_|MILLRACE_DIST)/i.test(name)),
);

async function run(cwd: string, program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();
}

async function freshClone(folder: string) {
  await run(folder, "git", "clone", "--quiet", ROOT, "clone");
  return join(folder, "clone");
}

const SOURCES = {
  "a packed tarball": async (clone) => join(clone, await run(clone, "npm", "pack", "--silent")),
  "a git URL": async (clone) => `git+${pathToFileURL(clone).href}`,
};

test.for(Object.keys(SOURCES))(
  "installed from %s, up -f delivers an event",
  async (source, { defer, service }) => {
    const folder = await scratchFolder(defer);
    const cwd = join(folder, "project");
    await mkdir(cwd);
    await writeFile(join(cwd, "package.json"), "{}");
    await run(cwd, "npm", "install", await SOURCES[source](await freshClone(folder)));

    const step = await service();
    await writeFile(join(cwd, "flow.yaml"), JSON.stringify(sequence("flow", [at(step)])));
    const command = join(cwd, "node_modules/.bin/millrace");
    const { url } = await startUp(defer, ["-f", "flow.yaml"], { cwd, command });
    await new User(url).send("sequence/flow", "a");

    await expect.poll(() => step.ids).toEqual(["a"]);
    const { version } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
    expect(await run(cwd, command, "--version")).toBe(version);
  },
);

test("in a fresh clone, npm start runs the demo", async ({ defer }) => {
  const clone = await freshClone(await scratchFolder(defer));

  expect(await run(clone, "npm", "start", "--", "--once")).toContain(
    "43 accepted, 43 arrived, 0 lost",
  );
});
