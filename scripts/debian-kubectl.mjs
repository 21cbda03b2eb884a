// Prints the path of Debian trixie's kubectl, fetching it first if need be. It needs no root.
// Usage: MILLRACE_TEST_KUBECTL=$(node scripts/debian-kubectl.mjs) npm test
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { importSource } from "./import-source.mjs";

const SUITE = "trixie";
const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

const { cacheDir, findDebianMirror, runProgram } = await importSource(
  ...["cache", "debian-mirror", "program"].map((name) => `packages/cli/src/nats-server/${name}.ts`),
);

const { env } = process;
const target = join(cacheDir(env), `debian-${SUITE}`, "kubectl");

if (!existsSync(target)) {
  console.error(`Fetching kubectl from Debian ${SUITE}`);
  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "fetching-"));
  try {
    await rename(await download(scratch), target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
console.log(target);

/** apt keeps all its state in `dir`, and checks the package against Debian's keyring. */
async function download(dir) {
  const mirror = await findDebianMirror(env);
  const source = `deb [signed-by=${KEYRING} target=Packages] ${mirror} ${SUITE} main\n`;
  const configuration = `
    #clear APT::Update;
    #clear APT::Default-Release;
    APT::Update::Error-Mode "any";
    APT::Get::AllowUnauthenticated "false";
    Acquire::AllowInsecureRepositories "false";
    APT::Sandbox::User "root";
    Dir::Etc { SourceList "${dir}/sources.list"; SourceParts "${dir}/empty"; };
    Dir::Etc { Preferences "/dev/null"; PreferencesParts "${dir}/empty"; };
    Dir::State { Status "/dev/null"; Lists "${dir}/lists"; };
    Dir::Cache "${dir}";
  `;
  await mkdir(join(dir, "lists", "partial"), { recursive: true });
  await mkdir(join(dir, "empty"));
  await writeFile(join(dir, "sources.list"), source);
  await writeFile(join(dir, "apt.conf"), configuration);

  const run = (program, ...args) =>
    runProgram(program, args, { env, cwd: dir, timeoutMs: 120_000 });
  await run("apt-get", "-qq", "-c", "apt.conf", "update");
  await run("apt-get", "-qq", "-c", "apt.conf", "download", "kubectl");
  const archive = (await readdir(dir)).find((name) => name.endsWith(".deb"));
  await run("dpkg-deb", "--extract", archive, "package");
  return join(dir, "package/usr/bin/kubectl");
}
