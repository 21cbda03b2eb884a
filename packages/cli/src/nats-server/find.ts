import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { UserError } from "@millrace/operations";
import { BINARY_NAME, inspectBinary, isUsable, OLDEST_VERSION } from "./binary.ts";
import { cacheDir, type Download, fillCache } from "./cache.ts";
import { DEBIAN_SUITES, downloadDebianPackage } from "./debian.ts";
import { findDebianMirror } from "./debian-mirror.ts";
import { reasonOf } from "./failure.ts";
import { downloadRelease, RELEASE_TAG, RELEASES_URL } from "./release.ts";

interface FindOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly say: (line: string) => void;
  /** Stands in for the makers' releases page, so that tests stay on loopback. */
  readonly releasesUrl?: string;
}

/** A source to download nats-server from, or the reason why that source cannot be used. */
type Source =
  | { readonly kind: "available"; readonly name: string; readonly download: Download }
  | { readonly kind: "unavailable"; readonly name: string; readonly reason: string };

/** Resolves with the path of a nats-server that is new enough, fetching one as a last resort. */
export async function findNatsServer(options: FindOptions): Promise<string> {
  const { env } = options;
  if (env.MILLRACE_NATS_BINARY) return checkChosenBinary(resolve(env.MILLRACE_NATS_BINARY), env);

  const cached = join(cacheDir(env), BINARY_NAME);
  const passedOver: Source[] = [];
  for (const path of new Set([...candidatesOnPath(env), cached])) {
    if (!existsSync(path)) continue;
    const inspection = await inspectBinary(path, env);
    if (inspection.kind === "usable") return path;
    passedOver.push({ kind: "unavailable", name: path, reason: inspection.reason });
  }

  const debian = await debianSources(DEBIAN_SUITES, env);
  await fetchFromFirst([...passedOver, ...debian, releaseSource(options)], cached, options);
  return cached;
}

/** One suite's server, cached apart from the one that `findNatsServer` picks. */
export async function fetchFromDebian(suite: string, options: FindOptions): Promise<string> {
  if (!/^[a-z][a-z-]*$/.test(suite)) {
    throw new UserError(`"${suite}" is not a Debian suite. Try ${DEBIAN_SUITES.join(" or ")}.`);
  }
  const cached = join(cacheDir(options.env), `debian-${suite}`, BINARY_NAME);
  if (await isUsable(cached, options.env)) return cached;
  await fetchFromFirst(await debianSources([suite], options.env), cached, options);
  return cached;
}

async function checkChosenBinary(path: string, env: NodeJS.ProcessEnv): Promise<string> {
  const inspection = await inspectBinary(path, env);
  if (inspection.kind === "usable") return path;
  throw new UserError(
    `Cannot use MILLRACE_NATS_BINARY (${path}): ${inspection.reason}. ` +
      `Point it at nats-server ${OLDEST_VERSION} or later, or unset it to let Millrace find one.`,
  );
}

function candidatesOnPath(env: NodeJS.ProcessEnv): string[] {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter);
  return folders.filter((folder) => folder !== "").map((folder) => resolve(folder, BINARY_NAME));
}

async function debianSources(suites: readonly string[], env: NodeJS.ProcessEnv): Promise<Source[]> {
  try {
    const mirror = await findDebianMirror(env);
    return suites.map((suite) => ({
      kind: "available",
      name: `Debian ${suite}`,
      download: (scratchDir) => downloadDebianPackage(scratchDir, { mirror, suite, env }),
    }));
  } catch (error) {
    return [{ kind: "unavailable", name: "Debian", reason: reasonOf(error) }];
  }
}

function releaseSource({ env, releasesUrl = RELEASES_URL }: FindOptions): Source {
  return {
    kind: "available",
    name: `${releasesUrl}/tag/${RELEASE_TAG}`,
    download: (scratchDir) => downloadRelease(scratchDir, releasesUrl, env),
  };
}

async function fetchFromFirst(
  sources: readonly Source[],
  target: string,
  { env, say }: FindOptions,
): Promise<void> {
  const tried: string[] = [];
  for (const source of sources) {
    if (source.kind === "unavailable") {
      tried.push(`  ${source.name}: ${source.reason}`);
      continue;
    }
    say(`Fetching nats-server from ${source.name}`);
    try {
      const version = await fillCache(target, env, source.download);
      say(`Saved nats-server ${version} as ${target}`);
      return;
    } catch (error) {
      tried.push(`  ${source.name}: ${reasonOf(error)}`);
    }
  }
  const lines = [
    `Could not get nats-server ${OLDEST_VERSION} or later. Tried:`,
    ...tried,
    `Download one from ${RELEASES_URL}, then put it on PATH or set MILLRACE_NATS_BINARY to it.`,
  ];
  throw new UserError(lines.join("\n"));
}
