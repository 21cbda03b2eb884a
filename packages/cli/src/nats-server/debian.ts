import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runProgram } from "./program.ts";

/** Newest first. Bookworm's 2.9 is too old to be worth a download. */
export const DEBIAN_SUITES: readonly string[] = ["forky", "trixie"];

const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";
const STEP_TIMEOUT_MS = 90_000;

// The system's configuration stays in force for its proxies and credentials. Its hooks must not
// run, because they write to the system's own caches.
const APT_OVERRIDES = `
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear APT::Default-Release;
APT::Update::Error-Mode "any";
APT::Get::AllowUnauthenticated "false";
Acquire::AllowInsecureRepositories "false";
Acquire::Retries "1";
Acquire::http::Timeout "15";
Acquire::https::Timeout "15";
`;

interface DebianPackage {
  readonly mirror: string;
  readonly suite: string;
  readonly env: NodeJS.ProcessEnv;
}

/** Resolves to the path of the program. */
export async function downloadDebianPackage(
  scratchDir: string,
  from: DebianPackage,
): Promise<string> {
  const root = await unpackDebianPackage("nats-server", scratchDir, from);
  const files = await readdir(root, { recursive: true });
  const binary = files.find((path) => /^usr\/s?bin\/nats-server$/.test(path));
  if (binary === undefined) throw new Error("the package holds no nats-server");
  return join(root, binary);
}

/**
 * apt checks the suite's signature against Debian's keyring, and the package against the suite.
 *
 * @public scripts/debian-programs.mjs loads it at run time, where knip cannot follow.
 */
export async function unpackDebianPackage(
  packageName: string,
  scratchDir: string,
  { mirror, suite, env }: DebianPackage,
): Promise<string> {
  const source = `deb [signed-by=${KEYRING} target=Packages] ${mirror} ${suite} main\n`;
  const apt = await preparePrivateApt(scratchDir, source);
  const options = { env, cwd: scratchDir, timeoutMs: STEP_TIMEOUT_MS };
  await runProgram("apt-get", [...apt, "update"], options);
  await runProgram("apt-get", [...apt, "download", packageName], options);

  const archive = (await readdir(scratchDir)).find((name) => name.endsWith(".deb"));
  if (archive === undefined) throw new Error("apt-get downloaded no package");
  await runProgram("dpkg-deb", ["--extract", archive, "package"], options);
  return join(scratchDir, "package");
}

/** Resolves with the arguments that make apt know one source and keep all its state in `dir`. */
async function preparePrivateApt(dir: string, source: string): Promise<string[]> {
  await mkdir(join(dir, "lists", "partial"), { recursive: true });
  await mkdir(join(dir, "cache"));
  await mkdir(join(dir, "no-parts"));
  await writeFile(join(dir, "no-entries"), "");
  await writeFile(join(dir, "sources.list"), source);
  await writeFile(join(dir, "apt.conf"), APT_OVERRIDES);
  const settings = [
    `Dir::Etc::SourceList=${join(dir, "sources.list")}`,
    `Dir::Etc::SourceParts=${join(dir, "no-parts")}`,
    `Dir::Etc::Preferences=${join(dir, "no-entries")}`,
    `Dir::Etc::PreferencesParts=${join(dir, "no-parts")}`,
    `Dir::State::Status=${join(dir, "no-entries")}`,
    `Dir::State::Lists=${join(dir, "lists")}`,
    `Dir::Cache=${join(dir, "cache")}`,
    // Run by root, apt would download as a user who cannot enter `dir`. Others are not affected.
    "APT::Sandbox::User=root",
  ];
  return ["-qq", "-c", join(dir, "apt.conf"), ...settings.flatMap((setting) => ["-o", setting])];
}
