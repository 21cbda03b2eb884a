// Prints a folder with the `dist` and `docs` of the last release, building it from git if need be.
// Usage: node "$(node scripts/build-release.mjs)/dist/millrace.js" --version
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { importSource } from "./import-source.mjs";

const RELEASED_COMMIT = "11937189745bf085333381389a55c05c6701bb88";

const { cacheDir } = await importSource("packages/cli/src/nats-server/cache.ts");
const target = join(cacheDir(process.env), "releases", RELEASED_COMMIT);

// These would send the build to another folder, or make it skip its install.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(MILLRACE_DIST|npm_execpath)$/.test(name)),
);

function run(cwd, program, ...args) {
  // Standard output is kept for the folder's path.
  execFileSync(program, args, { cwd, env, stdio: ["ignore", process.stderr, process.stderr] });
}

async function build(scratch) {
  const [archive, source, built] = ["source.tar", "source", "built"].map((name) =>
    join(scratch, name),
  );
  await Promise.all([mkdir(source), mkdir(built)]);
  try {
    run(".", "git", "archive", "--output", archive, RELEASED_COMMIT);
  } catch (cause) {
    const advice = "in a shallow clone, run `git fetch --unshallow`";
    throw new Error(`git cannot read the released commit; ${advice}`, { cause });
  }
  run(source, "tar", "-xf", archive);
  run(source, process.execPath, "scripts/prepare.mjs");
  for (const name of ["dist", "docs"]) await rename(join(source, name), join(built, name));
  return built;
}

if (!existsSync(target)) {
  console.error(`Building the release, commit ${RELEASED_COMMIT}`);
  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "building-"));
  try {
    // The build arrives by one rename, so racing callers need no lock and never find half of it.
    await rename(await build(scratch), target);
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
console.log(target);
