import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { importSource } from "./import-source.mjs";

const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

const { cacheDir, findDebianMirror, runProgram } = await importSource(
  ...["cache", "debian-mirror", "program"].map((name) => `packages/cli/src/nats-server/${name}.ts`),
);

const { env } = process;

/** Resolves to a folder with the programs of a Debian package, fetched without root if need be. */
export async function debianPrograms(suite, name) {
  const target = join(cacheDir(env), `debian-${suite}`, `${name}-programs`);
  if (existsSync(target)) return target;

  console.error(`Fetching ${name} from Debian ${suite}`);
  await mkdir(dirname(target), { recursive: true });
  const scratch = await mkdtemp(join(dirname(target), "fetching-"));
  try {
    await rename(await download(scratch, suite, name), target);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return target;
}

/** apt keeps all its state in `dir`, and checks the package against Debian's keyring. */
async function download(dir, suite, name) {
  const mirror = await findDebianMirror(env);
  const source = `deb [signed-by=${KEYRING} target=Packages] ${mirror} ${suite} main\n`;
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
  await run("apt-get", "-qq", "-c", "apt.conf", "download", name);
  const archive = (await readdir(dir)).find((file) => file.endsWith(".deb"));
  await run("dpkg-deb", "--extract", archive, "package");
  return join(dir, "package/usr/bin");
}
