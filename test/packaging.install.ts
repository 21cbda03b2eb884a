import { execFile } from "node:child_process";
import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect } from "vitest";
import { at, ROOT, scratchFolder, sequence, startUp, test, User } from "./harness/index.ts";
import { brokenLinks } from "./harness/links.ts";
import { followTour } from "./harness/tour.ts";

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

async function pack(clone: string) {
  // Whoever has run the README's example has its data in the clone, and that must not be packed.
  const data = join(clone, "examples/fulfilment/.millrace");
  await mkdir(data);
  await writeFile(join(data, "nats-server.conf"), "");
  return join(clone, await run(clone, "npm", "pack", "--silent"));
}

const SOURCES = {
  "a packed tarball": pack,
  "a git URL": async (clone) => `git+${pathToFileURL(clone).href}`,
};

/** Packing and installing take long, so the tests share one project for each source. */
const projects = new Map<string, Promise<string>>();
const cleanUps: (() => unknown)[] = [];
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())));

async function install(source: string) {
  const folder = await scratchFolder((cleanUp) => cleanUps.push(cleanUp));
  const cwd = join(folder, "project");
  await mkdir(cwd);
  await writeFile(join(cwd, "package.json"), "{}");
  await run(cwd, "npm", "install", await SOURCES[source](await freshClone(folder)));
  return cwd;
}

function projectWith(source: string) {
  if (!projects.has(source)) projects.set(source, install(source));
  return projects.get(source)!;
}

test.for(Object.keys(SOURCES))(
  "installed from %s, up -f delivers an event",
  async (source, { defer, service }) => {
    const cwd = await projectWith(source);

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

test("from the tarball, the commands that init prints deliver an event", async ({ defer }) => {
  const cwd = await projectWith("a packed tarball");

  const printed = await run(cwd, "npx", "--no", "millrace", "init", "starter");

  expect(printed).toContain("   npx millrace up ");
  await followTour(defer, printed, cwd, env);
});

test("the tarball has the manual with working links, the alerts, the dashboard and the unit", async () => {
  const installed = join(await projectWith("a packed tarball"), "node_modules/millrace");
  const files = await readdir(installed, { recursive: true });
  const broken = files
    .filter((file) => file.endsWith(".md"))
    .flatMap((page) => brokenLinks(join(installed, page)).map((link) => `${page} ${link}`));
  // The package has no source code, and the one page that links into it says so.
  const intoSource = /^docs\/architecture\.md \.\.\/(packages|services)\//;

  expect(broken.filter((each) => !intoSource.test(each))).toEqual([]);
  expect(files).toEqual(
    expect.arrayContaining([
      "README.md",
      "deploy/millrace.service",
      "deploy/monitoring/alerts.yaml",
      "deploy/monitoring/dashboard.json",
    ]),
  );
  expect(files.filter((file) => file.includes(".millrace"))).toEqual([]);
});

test("from the tarball, TypeScript that uses both libraries is well typed, and runs", async () => {
  const cwd = await projectWith("a packed tarball");
  await copyFile(join(ROOT, "test/samples/consumer.mts"), join(cwd, "consumer.mts"));
  const strict = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess"];
  const tsc = (flags: string, ...more: string[]) =>
    run(
      cwd,
      join(ROOT, "node_modules/.bin/tsc"),
      "consumer.mts",
      ...strict,
      ...flags.split(" "),
      ...more,
    ).catch((error) => error.stdout || error.message);
  const nodeTypes = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];

  const complaints = await Promise.all([
    tsc("--module nodenext --target es2022 --lib es2022"),
    tsc("--noEmit --module nodenext --lib es2023", ...nodeTypes),
    tsc("--noEmit --module esnext --moduleResolution bundler"),
    tsc("--noEmit --module esnext --moduleResolution bundler --skipLibCheck"),
  ]);

  expect(complaints).toEqual(["", "", "", ""]);
  const report = 'const { result } = await import("./consumer.mjs"); console.log(result);';
  expect(await run(cwd, process.execPath, "--input-type=module", "-e", report)).toBe(
    "order.placed 9007199254740993 404",
  );
});

test("in a fresh clone, npm start runs the demo", async ({ defer }) => {
  const clone = await freshClone(await scratchFolder(defer));

  expect(await run(clone, "npm", "start", "--", "--once")).toContain(
    "43 accepted, 43 arrived, 0 lost",
  );
});
