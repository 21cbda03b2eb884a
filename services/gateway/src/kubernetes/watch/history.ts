import { equalJson, keyOf, MIB, nameOf, type Resource, type ResourceName } from "@millrace/model";
import type { Store } from "@millrace/store";
import { inScope } from "../../resources/read/lookup.ts";

/**
 * A write that can move a resource into or out of a watch: a creation, a deletion or new labels.
 */
export interface Transition {
  readonly name: ResourceName;
  readonly version: number;
  readonly before: Resource | undefined;
  readonly after: Pick<Resource["metadata"], "uid" | "labels"> | undefined;
}

const KEPT_BYTES = 8 * MIB;

/**
 * The latest transitions that this gateway has seen. The store keeps only the current state, which
 * does not tell a resumed watch what its client last knew.
 */
export class History {
  readonly #resources: Store["resources"];
  readonly #latest = new Map<string, Resource>();
  /** Oldest first, each with its size. */
  readonly #kept = new Map<Transition, number>();
  #bytes = 0;
  #horizon: number;
  #version: number;

  constructor({ resources }: Store) {
    this.#resources = resources;
    this.#horizon = this.#version = resources.version;
    for (const each of inScope(resources, {})) this.#latest.set(keyOf(nameOf(each)), each);
    resources.on("spec", this.#record);
  }

  stop(): void {
    this.#resources.off("spec", this.#record);
  }

  /** Oldest first. Some are missing, unless the history `reaches` that version. */
  since(version: number): Transition[] {
    return [...this.#kept.keys()].filter((transition) => transition.version > version);
  }

  reaches(version: number): boolean {
    if (version < this.#horizon || version > this.#resources.version) return false;
    // A resource may have been created and deleted while this gateway was disconnected, and another
    // gateway may have shown it to the client.
    const seen = new Set(this.since(version).map(({ name }) => keyOf(name)));
    return this.#resources.removedSince(version).every((name) => seen.has(keyOf(name)));
  }

  readonly #record = (resource: Resource): void => {
    const name = nameOf(resource);
    const before = this.#latest.get(keyOf(name));
    const now = this.#resources.get(name);
    if (now) this.#latest.set(keyOf(name), now);
    else this.#latest.delete(keyOf(name));

    // The store goes back when it is restored from a backup.
    if (this.#resources.version < this.#version) this.#forgetAll();
    this.#version = this.#resources.version;

    const after = identityOf(now);
    if (equalJson(identityOf(before), after)) return;
    this.#keep({ name, version: this.#resources.versionsOf(resource).spec, before, after });
  };

  #keep(transition: Transition): void {
    const bytes = JSON.stringify(transition).length;
    this.#kept.set(transition, bytes);
    this.#bytes += bytes;
    for (const [oldest, itsBytes] of this.#kept) {
      if (this.#bytes <= KEPT_BYTES) return;
      this.#kept.delete(oldest);
      this.#bytes -= itsBytes;
      this.#horizon = Math.max(this.#horizon, oldest.version);
    }
  }

  #forgetAll(): void {
    this.#kept.clear();
    this.#bytes = 0;
    this.#horizon = this.#resources.version;
  }
}

function identityOf(resource: Resource | undefined): Transition["after"] {
  return resource && { uid: resource.metadata.uid, labels: resource.metadata.labels };
}
