import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import {
  type Activity,
  type Catalog,
  type Damage,
  DEFAULT_SETTINGS,
  equalJson,
  type Kind,
  nameOf,
  ownerOfStreamId,
  type Resource,
  type ResourceName,
  type Settings,
  type StatusRecord,
} from "@millrace/model";
import { ConflictError } from "../nats/errors.ts";
import { nameAtEnd, tokensOf } from "../nats/layout.ts";
import type { Bucket, Change } from "./bucket.ts";

const specKey = (name: ResourceName): string => `spec.${tokensOf(name)}`;
const statusKey = (uid: string): string => `status.${uid}`;
const activityKey = (uid: string): string => `activity.${uid}`;
const damageKey = (uid: string): string => `damage.${uid}`;
const ALIAS = "alias.";
const aliasKey = (id: string): string => ALIAS + id;
const checkpointKey = (streamId: string): string => `checkpoint.${streamId}`;
const RUN_SECRET = "run-secret";
const deletionKey = (uid: string): string => `deleted.${uid}`;

/** The types of key that hold a resource's state, and are deleted together with the resource. */
const STATE_TYPES = new Set(["status", "activity", "damage"]);

/** An event up to which the readers of its stream have finished. */
export interface Checkpoint {
  readonly sequence: number;
  readonly storedAtMs: number;
  /** The exceptions: by uid, the lower sequence up to which such a reader has finished. */
  readonly behind: Readonly<Record<string, number>>;
}

interface Changes {
  /** A resource was stored or removed. For a removal, the argument is its last form. */
  spec: [resource: Resource];
  status: [resource: Resource];
  settings: [];
}

/**
 * The resources' specs and statuses, the records of deletions, and the settings. They share one
 * bucket, so the copy in memory is a consistent snapshot of them all.
 */
export class Resources extends EventEmitter<Changes> implements Catalog {
  readonly #bucket: Bucket;
  /**
   * By kind, namespace and name. Every event needs a lookup, and nested maps spare it building a
   * key.
   */
  readonly #byName = new Map<Kind, Map<string, Map<string, Resource>>>();
  readonly #byUid = new Map<string, Resource>();
  #settings = DEFAULT_SETTINGS;
  #edition = {};

  constructor(bucket: Bucket) {
    super();
    this.setMaxListeners(0);
    this.#bucket = bucket;
    bucket.on("change", (changes) => {
      // The indexes must be complete before any listener reads them.
      for (const change of changes) this.#index(change);
      for (const change of changes) this.#announce(change);
    });
  }

  sync(): Promise<void> {
    return this.#bucket.sync();
  }

  /** Rises with every write. */
  get version(): number {
    return this.#bucket.sequence;
  }

  /** An object that is replaced whenever a spec or the settings change, for use as a cache key. */
  get edition(): object {
    return this.#edition;
  }

  get settings(): Settings {
    return this.#settings;
  }

  /**
   * When the data was upgraded from format 1, or zero. Messages stored until then have that format.
   */
  get upgradedAtMs(): number {
    return (this.#read("format") as { upgradedAtMs?: number } | undefined)?.upgradedAtMs ?? 0;
  }

  /** When the data was last restored from a backup, or zero. */
  get restoredAtMs(): number {
    return (this.#read("format") as { restoredAtMs?: number } | undefined)?.restoredAtMs ?? 0;
  }

  /** Signs the run ids that events carry. See `publish/runs.ts`. */
  get runSecret(): string {
    return (this.#read(RUN_SECRET) as { secret: string } | undefined)?.secret ?? "";
  }

  /** Makes the secret, unless another gateway has. */
  async createRunSecret(): Promise<void> {
    if (this.runSecret !== "") return;
    try {
      await this.#bucket.write(RUN_SECRET, { secret: randomBytes(16).toString("hex") }, undefined);
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
    }
  }

  checkpointOf(streamId: string): Checkpoint | undefined {
    return this.#read(checkpointKey(streamId)) as Checkpoint | undefined;
  }

  writeCheckpoint(streamId: string, checkpoint: Checkpoint): Promise<void> {
    return this.#bucket.write(checkpointKey(streamId), checkpoint, this.checkpointOf(streamId));
  }

  get<K extends Kind>(name: ResourceName<K>): Resource<K> | undefined {
    return this.#byName.get(name.kind)?.get(name.namespace)?.get(name.name) as
      | Resource<K>
      | undefined;
  }

  withUid(uid: string): Resource | undefined {
    return this.#byUid.get(uid);
  }

  list<K extends Kind>(kind: K): Resource<K>[] {
    const all: Resource[] = [];
    for (const resources of this.#byName.get(kind)?.values() ?? []) {
      for (const resource of resources.values()) all.push(resource);
    }
    return all as Resource<K>[];
  }

  recordOf<K extends Kind>({ metadata }: Resource<K>): StatusRecord<K> | undefined {
    return this.#read(statusKey(metadata.uid)) as StatusRecord<K> | undefined;
  }

  activityOf({ metadata }: Resource): Activity | undefined {
    return this.activityAt(metadata.uid);
  }

  activityAt(uid: string): Activity | undefined {
    return this.#read(activityKey(uid));
  }

  damageOf({ metadata }: Resource): Damage | undefined {
    return this.#read(damageKey(metadata.uid)) as Damage | undefined;
  }

  writeDamage(channel: Resource, damage: Damage): Promise<void> {
    return this.#bucket.write(damageKey(channel.metadata.uid), damage, this.damageOf(channel));
  }

  isDeleted(uid: string): boolean {
    return this.#read(deletionKey(uid)) !== undefined;
  }

  /** The bucket's versions at which the resource's spec and its status were last written. */
  versionsOf(resource: Resource): { readonly spec: number; readonly status: number } {
    const { uid } = resource.metadata;
    const versionOf = (key: string): number => this.#bucket.entry(key)?.sequence ?? 0;
    return {
      spec: versionOf(specKey(nameOf(resource))),
      status: Math.max(...[statusKey(uid), activityKey(uid), damageKey(uid)].map(versionOf)),
    };
  }

  removedSince(version: number): ResourceName[] {
    return [...this.#bucket.entries()]
      .filter(({ key, sequence, value }) => !value && sequence > version && key.startsWith("spec."))
      .flatMap(({ key }) => nameAtEnd(key) ?? []);
  }

  write(resource: Resource, previous: Resource | undefined): Promise<void> {
    return this.#bucket.write(specKey(nameOf(resource)), resource, previous);
  }

  writeRecord(
    uid: string,
    record: StatusRecord,
    previous: StatusRecord | undefined,
  ): Promise<void> {
    return this.#bucket.write(statusKey(uid), record, previous);
  }

  writeActivity(uid: string, activity: Activity, previous: Activity | undefined): Promise<void> {
    return this.#bucket.write(activityKey(uid), activity, previous);
  }

  async writeSettings(given: Settings): Promise<void> {
    const settings = { ...given, groupCommit: given.groupCommit ?? this.#settings.groupCommit };
    const previous = this.#read("settings");
    if (!equalJson(previous, settings)) await this.#bucket.write("settings", settings, previous);
  }

  /**
   * The `Nats-Msg-Id` under which an event was stored instead of its own, because JetStream
   * remembered its own id without holding the event. See `publish/duplicates.ts`.
   */
  aliasOf(id: string): string | undefined {
    return (this.#read(aliasKey(id)) as { id: string } | undefined)?.id;
  }

  async writeAlias(id: string, alias: string): Promise<void> {
    if (this.aliasOf(id) === alias) return;
    await this.#bucket.write(aliasKey(id), { id: alias }, this.#read(aliasKey(id)));
  }

  /** Forgets aliases that were written before `time`. */
  forgetAliases(time: Date): Promise<void> {
    return this.#bucket.forgetBefore(time, ({ key }) => key.startsWith(ALIAS));
  }

  /**
   * Deletes a resource's keys. The spec goes last, so that after an interruption the resource still
   * has an actor, which finishes the job.
   */
  async erase(resource: Resource): Promise<void> {
    const { uid } = resource.metadata;
    if (!this.isDeleted(uid)) {
      await this.#bucket.write(deletionKey(uid), nameOf(resource), undefined);
    }
    await this.#eraseStatus(uid);
    await this.#bucket.write(specKey(nameOf(resource)), undefined, resource);
  }

  /** Removes deleted resources' checkpoints, and any status that a slow actor wrote for them. */
  async eraseStrayStatuses(): Promise<void> {
    for (const { key, value } of this.#bucket.entries()) {
      const [type = "", uid = ""] = key.split(".");
      if (STATE_TYPES.has(type) && this.isDeleted(uid)) await this.#eraseStatus(uid);
      if (value && key === checkpointKey(uid) && this.isDeleted(ownerOfStreamId(uid))) {
        await this.#bucket.write(key, undefined, value);
      }
    }
  }

  /** Forgets deletions that happened before `time`. */
  forgetDeletions(time: Date): Promise<void> {
    return this.#bucket.forgetBefore(
      time,
      ({ key, value }) => !value || key.startsWith("deleted."),
    );
  }

  async #eraseStatus(uid: string): Promise<void> {
    for (const key of [damageKey(uid), activityKey(uid), statusKey(uid)]) {
      const state = this.#read(key);
      if (state) await this.#bucket.write(key, undefined, state);
    }
  }

  #read(key: string): object | undefined {
    return this.#bucket.entry(key)?.value;
  }

  #index({ key, before, after }: Change): void {
    if (key === "settings" || key.startsWith("spec.")) this.#edition = {};
    if (key === "settings") this.#settings = { ...DEFAULT_SETTINGS, ...after };
    if (!key.startsWith("spec.")) return;
    if (before) {
      const { kind, metadata } = before as Resource;
      this.#namespaceOf(kind, metadata.namespace).delete(metadata.name);
      this.#byUid.delete(metadata.uid);
    }
    if (after) {
      const resource = after as Resource;
      const { namespace, name } = resource.metadata;
      this.#namespaceOf(resource.kind, namespace).set(name, resource);
      this.#byUid.set(resource.metadata.uid, resource);
    }
  }

  #namespaceOf(kind: Kind, namespace: string): Map<string, Resource> {
    const namespaces = this.#byName.get(kind) ?? new Map<string, Map<string, Resource>>();
    const resources = namespaces.get(namespace) ?? new Map<string, Resource>();
    this.#byName.set(kind, namespaces.set(namespace, resources));
    return resources;
  }

  #announce({ key, before, after }: Change): void {
    const [type = "", uid = ""] = key.split(".");
    const latest = after ?? before;
    if (type === "spec" && latest) this.emit("spec", latest as Resource);
    if (type === "settings") this.emit("settings");
    const owner = STATE_TYPES.has(type) ? this.#byUid.get(uid) : undefined;
    if (owner) this.emit("status", owner);
  }
}
