import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, dirname, join } from "node:path";
import { UserError } from "@millrace/operations";
import { expect, onTestFinished, test } from "vitest";
import { fetchFromDebian, findNatsServer } from "./index.ts";
import { RELEASE_TAG, releaseAsset } from "./release.ts";
import { temporaryFolder } from "./server.fixtures.ts";

const { archive, folder } = releaseAsset(process.platform, process.arch);

function writeScript(path: string, body: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

function fakeServer(dir: string, version: string) {
  return writeScript(join(dir, "nats-server"), `echo "nats-server: v${version}"`);
}

/** A machine with tar but no apt and no nats-server, and a releases page on loopback. */
async function bareMachine() {
  const home = temporaryFolder();
  const bin = join(home, "bin");
  writeScript(join(bin, "tar"), `PATH="${process.env.PATH}"; export PATH; exec tar "$@"`);

  fakeServer(join(home, folder), "2.15.1");
  const bytes = execFileSync("tar", ["-czf", "-", folder], { cwd: home });
  const checksum = createHash("sha256").update(bytes).digest("hex");
  const assets = new Map<string, Uint8Array | string>([
    [archive, bytes],
    ["SHA256SUMS", `${"0".repeat(64)}  ${archive}.sbom\n${checksum}  ${archive}\n`],
  ]);
  const releases = createServer((request, response) => {
    const asset = assets.get(request.url!.replace(`/download/${RELEASE_TAG}/`, ""));
    response.writeHead(asset === undefined ? 404 : 200, { connection: "close" }).end(asset);
  });
  await once(releases.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void releases.close());

  const said: string[] = [];
  const env: NodeJS.ProcessEnv = { HOME: home, PATH: bin };
  const options = {
    env,
    say: (line: string) => said.push(line),
    releasesUrl: `http://127.0.0.1:${(releases.address() as AddressInfo).port}`,
  };
  return { home, bin, cache: join(home, ".cache", "millrace"), assets, said, env, options };
}

async function refusal(attempt: Promise<string>) {
  const error = await attempt.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  return error.message;
}

test("prefers MILLRACE_NATS_BINARY to PATH, and PATH to the cache", async () => {
  const { home, bin, cache, said, env, options } = await bareMachine();
  const cached = fakeServer(cache, "2.15.1");
  fakeServer(bin, "2.9.10");
  expect(await findNatsServer(options)).toBe(cached);

  const onPath = fakeServer(join(home, "later"), "2.10.27");
  env.PATH = [bin, dirname(onPath)].join(delimiter);
  expect(await findNatsServer(options)).toBe(onPath);

  env.MILLRACE_NATS_BINARY = fakeServer(join(home, "chosen"), "3.0.0-beta");
  expect(await findNatsServer(options)).toBe(env.MILLRACE_NATS_BINARY);
  expect(said).toEqual([]);
});

test.each<[string, (dir: string) => string, string]>([
  ["missing", (dir) => join(dir, "absent"), "was not found"],
  ["a folder", (dir) => dir, "not an executable file"],
  ["too old", (dir) => fakeServer(dir, "2.10.9"), "2.10.9 is older than 2.10.27"],
  ["another program", (dir) => writeScript(join(dir, "other"), "echo hi"), "does not report"],
])("refuses a MILLRACE_NATS_BINARY that is %s", async (_name, make, want) => {
  const { home, env, options } = await bareMachine();
  env.MILLRACE_NATS_BINARY = make(home);
  const message = await refusal(findNatsServer(options));
  expect(message).toContain("MILLRACE_NATS_BINARY");
  expect(message).toContain(want);
});

test("fetches the release once, into XDG_CACHE_HOME, and says so", async () => {
  const { home, assets, said, env, options } = await bareMachine();
  env.XDG_CACHE_HOME = join(home, "my cache");
  const path = await findNatsServer(options);
  expect(path).toBe(join(home, "my cache", "millrace", "nats-server"));
  expect(said[0]).toContain(options.releasesUrl);

  assets.clear();
  expect(await findNatsServer(options)).toBe(path);
});

test("racing fetches all succeed, and replace a damaged cache", async () => {
  const { cache, options } = await bareMachine();
  const path = writeScript(join(cache, "nats-server"), "exit 1");
  const paths = await Promise.all([1, 2, 3].map(() => findNatsServer(options)));
  expect(paths).toEqual([path, path, path]);
  expect(execFileSync(path).toString()).toContain("2.15.1");
  expect(readdirSync(cache)).toEqual(["nats-server"]);
});

test.each<[string, (assets: Map<string, Uint8Array | string>) => unknown, string]>([
  ["is corrupt", (assets) => assets.set(archive, "garbage"), "published checksum"],
  ["has no checksums", (assets) => assets.delete("SHA256SUMS"), "HTTP 404"],
  ["lacks this system", (assets) => assets.set("SHA256SUMS", ""), `has no ${archive}`],
])("says what it tried when the release %s", async (_name, spoil, want) => {
  const { bin, cache, assets, options } = await bareMachine();
  fakeServer(bin, "2.9.10");
  spoil(assets);
  const message = await refusal(findNatsServer(options));
  expect(message).toContain("2.9.10 is older");
  expect(message).toContain("Debian: apt-get was not found");
  expect(message).toContain(want);
  expect(message).toContain("put it on PATH or set MILLRACE_NATS_BINARY");
  expect(readdirSync(cache)).toEqual([]);
});

/** Stands in for apt and dpkg, with a forky whose binary needs a newer C library. */
function installFakeApt(home: string, bin: string) {
  writeScript(join(home, "forky/usr/bin/nats-server"), "echo 'GLIBC not found' >&2; exit 1");
  fakeServer(join(home, "trixie/usr/sbin"), "2.10.27");
  writeScript(
    join(bin, "apt-get"),
    `case "$*" in
      indextargets*) echo "file:/debian/ bookworm main" ;;
      *"download nats-server") read -r _ _ _ _ suite _ < sources.list; : > "$suite.deb" ;;
    esac`,
  );
  writeScript(join(bin, "dpkg-deb"), '/bin/cp -R "$HOME/${2%.deb}" "$3"');
}

test("takes the newest Debian suite whose binary runs", async () => {
  const { home, bin, said, options } = await bareMachine();
  installFakeApt(home, bin);
  const path = await findNatsServer(options);
  expect(said).toEqual([
    "Fetching nats-server from Debian forky",
    "Fetching nats-server from Debian trixie",
    `Saved nats-server 2.10.27 as ${path}`,
  ]);
});

test("caches a named suite apart", async () => {
  const { home, bin, cache, said, options } = await bareMachine();
  installFakeApt(home, bin);
  const path = await fetchFromDebian("trixie", options);
  expect(readdirSync(cache)).toEqual(["debian-trixie"]);

  said.length = 0;
  expect(await fetchFromDebian("trixie", options)).toBe(path);
  expect(said).toEqual([]);
  expect(await refusal(fetchFromDebian("../trixie", options))).toContain("not a Debian suite");
});

test.runIf(existsSync("/usr/bin/apt-get"))("real apt refuses an unsigned mirror", async () => {
  const { home, env, options } = await bareMachine();
  const suite = join(home, "debian/dists/trixie");
  mkdirSync(suite, { recursive: true });
  writeFileSync(join(suite, "Release"), "Codename: trixie\nComponents: main\n");
  mkdirSync(join(home, "etc"));
  writeFileSync(join(home, "etc/sources.list"), `deb file:${home}/debian bookworm main\n`);
  env.PATH = process.env.PATH;
  env.APT_CONFIG = join(home, "apt.conf");
  writeFileSync(env.APT_CONFIG, `Dir::Etc "${home}/etc"; Dir::Cache "${home}";`);
  expect(await refusal(fetchFromDebian("trixie", options))).toContain("is not signed");
});

test.each([
  ["linux", "x64", "linux-amd64.tar.gz"],
  ["darwin", "arm64", "darwin-arm64.tar.gz"],
  ["win32", "x64", "windows-amd64.zip"],
] as const)("names the release for %s on %s", (platform, arch, want) => {
  expect(releaseAsset(platform, arch).archive).toBe(`nats-server-${RELEASE_TAG}-${want}`);
});
