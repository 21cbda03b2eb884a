// Prints a folder with the programs of a Debian package, fetching it first if need be, without root.
// Usage: MILLRACE_TEST_KUBECTL=$(node scripts/debian-programs.mjs trixie kubectl)/kubectl npm test
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { importSource } from "./import-source.mjs";

const { cacheDir, findDebianMirror, unpackDebianPackage } = await importSource(
  ...["cache", "debian-mirror", "debian"].map((file) => `packages/cli/src/nats-server/${file}.ts`),
);

const { env } = process;
const [suite, name] = process.argv.slice(2);
const target = join(cacheDir(env), `debian-${suite}`, `${name}-programs`);

if (!existsSync(target)) {
  console.error(`Fetching ${name} from Debian ${suite}`);
  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "fetching-"));
  try {
    const mirror = await findDebianMirror(env);
    const root = await unpackDebianPackage(name, scratch, { mirror, suite, env });
    // Servers such as nginx are kept apart from other programs.
    const folder = ["usr/bin", "usr/sbin"].map((each) => join(root, each)).find(existsSync);
    await rename(folder, target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
console.log(target);
