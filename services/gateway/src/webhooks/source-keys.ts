import { setTimeout as sleep } from "node:timers/promises";
import { type Resource, timestamp, type WebhookSource } from "@millrace/model";
import {
  badSecretFile,
  linesOf,
  type Secret,
  SecretFolder,
  type SecretProblem,
} from "@millrace/runtime";
import type { Store } from "@millrace/store";
import { keysOf, schemeOf } from "@millrace/webhooks";

interface Missing extends SecretProblem {
  readonly kind: "missing";
  readonly since: string;
}

export type Keys = { readonly kind: "keys"; readonly keys: readonly Buffer[] } | Missing;

interface Entry {
  /** The spec's generation that the keys were read for. */
  readonly generation: number;
  /** The file's text, or what is wrong with it, by which a change is noticed. */
  readonly content: string;
  readonly keys: Keys;
}

const REFRESH_MS = 1_000;

/**
 * Keeps each WebhookSource's keys in memory, since reading a file for each request would cost more
 * than all the rest. A removed secret stops working within about a second.
 */
export class SourceKeys {
  readonly #resources: Store["resources"];
  readonly #folder: SecretFolder;
  readonly #byUid = new Map<string, Entry>();
  #isStopped = false;

  constructor({ resources }: Store, folder: string | undefined) {
    this.#resources = resources;
    this.#folder = new SecretFolder(folder);
  }

  async start(): Promise<void> {
    this.#resources.on("spec", this.#onSpec);
    await this.#readAll();
    void this.#keepFresh();
  }

  stop(): void {
    this.#isStopped = true;
    this.#resources.off("spec", this.#onSpec);
  }

  /** Undefined if the source has no secret, or if it has not been read since the last edit. */
  cached({ metadata }: WebhookSource): Keys | undefined {
    const entry = this.#byUid.get(metadata.uid);
    return entry?.generation === metadata.generation ? entry.keys : undefined;
  }

  /** Why the source's secret could not be used when it was last read. */
  readonly missingSecretOf = (source: WebhookSource): Missing | undefined => {
    const keys = this.cached(source);
    return keys?.kind === "missing" ? keys : undefined;
  };

  /** Reads the file now. If nothing has changed, the result is the very object that was cached. */
  async read(source: WebhookSource): Promise<Keys> {
    const { uid, generation } = source.metadata;
    const secret = await this.#folder.read(source.spec.secret ?? "");
    const content = JSON.stringify(secret);
    const known = this.#byUid.get(uid);
    if (known?.generation === generation && known.content === content) return known.keys;

    const keys = keysIn(secret, source, known?.keys);
    // A request that began before an edit must not bring back the keys of the old spec.
    const isCurrent = this.#resources.withUid(uid)?.metadata.generation === generation;
    if (isCurrent) this.#byUid.set(uid, { generation, content, keys });
    return keys;
  }

  readonly #onSpec = (resource: Resource): void => {
    if (resource.kind !== "WebhookSource") return;
    if (!this.#resources.withUid(resource.metadata.uid)) this.#byUid.delete(resource.metadata.uid);
    else if (resource.spec.secret !== undefined) void this.read(resource);
  };

  async #keepFresh(): Promise<void> {
    while (!this.#isStopped) {
      await sleep(REFRESH_MS, undefined, { ref: false });
      await this.#readAll();
    }
  }

  /** Sources that name the same secret share one read of its file. */
  async #readAll(): Promise<void> {
    const sources = this.#resources.list("WebhookSource").filter(({ spec }) => spec.secret);
    await Promise.all(sources.map((source) => this.read(source)));
  }
}

function keysIn(secret: Secret, { spec }: WebhookSource, before: Keys | undefined): Keys {
  const since = before?.kind === "missing" ? before.since : timestamp(new Date());
  if (!("value" in secret)) return { kind: "missing", since, ...secret };
  const lines = linesOf(secret.value);
  const { signature } = schemeOf(spec);
  const keys = signature ? keysOf(signature, lines) : [];
  if (keys.length > 0) return { kind: "keys", keys };
  const problem = lines.length === 0 ? "is empty" : "has no line that is a key in base64";
  return { kind: "missing", since, ...badSecretFile(problem) };
}
