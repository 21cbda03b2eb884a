import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { BINARY_NAME } from "./binary.ts";
import { reasonOf } from "./failure.ts";
import { runProgram } from "./program.ts";

export const RELEASES_URL = "https://github.com/nats-io/nats-server/releases";
export const RELEASE_TAG = "v2.15.1";

const DOWNLOAD_TIMEOUT_MS = 120_000;

/** Only where the makers' name differs from Node's. */
const ARCHITECTURES: Readonly<Record<string, string>> = {
  x64: "amd64",
  ia32: "386",
  arm: "arm7",
  ppc64: "ppc64le",
};

interface Asset {
  readonly archive: string;
  /** The archive's one top-level folder. */
  readonly folder: string;
}

export function releaseAsset(platform: NodeJS.Platform, arch: string): Asset {
  const system = platform === "win32" ? "windows" : platform;
  const folder = `nats-server-${RELEASE_TAG}-${system}-${ARCHITECTURES[arch] ?? arch}`;
  return { folder, archive: `${folder}.${platform === "win32" ? "zip" : "tar.gz"}` };
}

export async function downloadRelease(
  scratchDir: string,
  releasesUrl: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const { archive, folder } = releaseAsset(process.platform, process.arch);
  const base = `${releasesUrl}/download/${RELEASE_TAG}`;
  const signal = AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS);

  const checksums = await download(`${base}/SHA256SUMS`, signal);
  const published = checksums
    .toString()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .find(([, name]) => name === archive)?.[0];
  if (published === undefined) throw new Error(`the release has no ${archive}`);

  const bytes = await download(`${base}/${archive}`, signal);
  if (createHash("sha256").update(bytes).digest("hex") !== published) {
    throw new Error(`${archive} does not match its published checksum`);
  }

  await writeFile(join(scratchDir, archive), bytes);
  await runProgram(tarProgram(env), ["-xf", archive], { env, cwd: scratchDir, timeoutMs: 60_000 });
  return join(scratchDir, folder, BINARY_NAME);
}

async function download(url: string, signal: AbortSignal): Promise<Buffer> {
  try {
    const response = await fetch(url, { signal });
    const body = await response.arrayBuffer();
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return Buffer.from(body);
  } catch (error) {
    // fetch itself says only "fetch failed".
    const detail = error instanceof Error ? (error.cause ?? error) : error;
    throw new Error(`${url}: ${reasonOf(detail) || reasonOf(error)}`, { cause: error });
  }
}

/** Windows' own tar reads zip files; Git's, which may come first on PATH, does not. */
function tarProgram(env: NodeJS.ProcessEnv): string {
  if (process.platform !== "win32") return "tar";
  return join(env.SystemRoot ?? "C:\\Windows", "System32", "tar.exe");
}
