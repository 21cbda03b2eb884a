import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError, type Applied, type Client, UnreachableError } from "@millrace/api";
import type { LocatedManifest } from "@millrace/model/manifest";
import { awaitEffect, qualifiedName, UserError } from "@millrace/operations";
import { manifestPaths, type Override, withOverrides } from "@millrace/operations/manifests";
import type { Log } from "@millrace/runtime";
import { loadManifests, storeManifests } from "../client/input/manifests.ts";
import { tell } from "../terminal/output.ts";
import { tellWrapped } from "../terminal/wrap.ts";
import { overridesOf } from "./endpoint-flags.ts";
import type { ServerFlags } from "./flags.ts";
import type { ServiceName } from "./flags.ts";
import { warnOfSecrets } from "./secrets-folder.ts";

const POLL_MS = 200;

interface StartupManifestFlags extends ServerFlags {
  /** This process's services if it has no `--secrets`, and otherwise none. */
  readonly servicesWithoutSecrets: readonly ServiceName[];
}

/** What `-f` and `--endpoint` ask for. */
interface Wanted {
  readonly files: readonly LocatedManifest[];
  readonly overrides: readonly Override[];
}

/** The manifests that a server was started with, and keeps applied under `--watch`. */
export class StartupManifests {
  readonly #flags: StartupManifestFlags;
  readonly #first: Wanted;
  #fingerprint: string;
  #applied: readonly Applied[] = [];
  /** Aborted when newer manifests replace those that are being waited for. */
  #current = new AbortController();

  private constructor(flags: StartupManifestFlags, first: Wanted, fingerprint: string) {
    this.#flags = flags;
    this.#first = first;
    this.#fingerprint = fingerprint;
  }

  /** Read before anything starts, so that a mistake in them costs no time. */
  static async load(flags: StartupManifestFlags): Promise<StartupManifests> {
    const fingerprint = await fingerprintOf(flags);
    return new StartupManifests(flags, await readWanted(flags), fingerprint);
  }

  async apply(client: Client, signal: AbortSignal): Promise<void> {
    this.#applied = await retryWhileUnavailable(() => this.#store(client, this.#first), signal);
  }

  /** Resolves once the most recently applied manifests are in effect. */
  async inEffect(client: Client, signal: AbortSignal): Promise<readonly Applied[]> {
    for (;;) {
      const applied = this.#applied;
      const interrupted = AbortSignal.any([signal, this.#current.signal]);
      await retryWhileUnavailable(
        () =>
          awaitEffect(client, applied, Infinity, { signal: interrupted, onWaiting: tellWrapped }),
        signal,
      );
      signal.throwIfAborted();
      if (applied === this.#applied) return applied;
    }
  }

  /** Polls, because file events are lost on mounted folders and when an editor replaces a file. */
  async watch(client: Client, log: Log, signal: AbortSignal): Promise<void> {
    let seen = this.#fingerprint;
    for (;;) {
      await sleep(POLL_MS, undefined, { signal });
      const before = seen;
      seen = await fingerprintOf(this.#flags);
      // A file that is still changing may be half written.
      if (seen === this.#fingerprint || seen !== before) continue;
      this.#fingerprint = seen;
      await this.#applyAgain(client, log, signal).catch((error: unknown) => {
        if (!(error instanceof UserError || error instanceof ApiError)) throw error;
        log.error(`${error.message}; still running what was applied before`);
      });
    }
  }

  async #applyAgain(client: Client, log: Log, signal: AbortSignal): Promise<void> {
    const wanted = await readWanted(this.#flags);
    const before = this.#applied.map(qualifiedName);
    this.#applied = await retryWhileUnavailable(() => this.#store(client, wanted), signal);
    this.#current.abort();
    this.#current = new AbortController();

    for (const each of this.#applied) {
      if (each.action !== "unchanged") log.info(`${qualifiedName(each)} ${each.action}`);
    }
    const now = new Set(this.#applied.map(qualifiedName));
    for (const name of before.filter((each) => !now.has(each))) {
      log.warn(`${name} has left the files but still runs; \`millrace delete\` removes it`);
    }
  }

  async #store(client: Client, { files, overrides }: Wanted): Promise<Applied[]> {
    const manifests = await withOverrides(files, overrides, this.#flags.prefix, client);
    return storeManifests(client, manifests);
  }
}

async function readWanted(flags: StartupManifestFlags): Promise<Wanted> {
  const { filename, endpoint = [], prefix } = flags;
  const loaded = filename && (await loadManifests({ ...flags, filename }, "applied"));
  const files = loaded?.manifests ?? [];
  const manifests = files.map(({ manifest }) => manifest);
  warnOfSecrets(manifests, flags.servicesWithoutSecrets);
  const overrides = overridesOf(endpoint, manifests, prefix);
  for (const { name, isInFiles } of filename ? overrides : []) {
    if (!isInFiles)
      tell(`warning: --endpoint sets ${qualifiedName(name)}, which the files do not use`);
  }
  return { files, overrides };
}

/** Changes whenever a file is written, added or removed. */
async function fingerprintOf({ filename = [], recursive = false }: ServerFlags): Promise<string> {
  try {
    const paths = (await manifestPaths(filename, recursive)).filter((path) => path !== "-");
    const stats = await Promise.all(paths.map((path) => stat(path)));
    return JSON.stringify([paths, stats.map(({ ino, size, ctimeMs }) => [ino, size, ctimeMs])]);
  } catch {
    return "unreadable";
  }
}

async function retryWhileUnavailable<T>(
  request: () => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      const isTemporary =
        error instanceof UnreachableError || (error instanceof ApiError && error.code === 503);
      if (!isTemporary) throw error;
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}
