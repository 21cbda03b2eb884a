import { type Catalog, DEFAULT_SETTINGS, nameOf, type Resource } from "@millrace/model";

export class Conflict extends Error {}

const keyOf = ({ kind, name }) => `${kind}/${name}`;

/** The stored resources, as the decisions see them: a snapshot with compare-and-set writes. */
export class Ledger implements Catalog {
  readonly settings = DEFAULT_SETTINGS;
  #specs = new Map();
  #records = new Map();
  #deleted = new Set();

  snapshot() {
    const copy = new Ledger();
    copy.#specs = new Map(this.#specs);
    copy.#records = new Map(this.#records);
    copy.#deleted = new Set(this.#deleted);
    return copy;
  }

  get(name) {
    return this.#specs.get(keyOf(name));
  }

  list(kind) {
    return [...this.#specs.values()].filter((resource) => resource.kind === kind);
  }

  recordOf({ metadata }) {
    return this.#records.get(metadata.uid);
  }

  get edition() {
    return {};
  }

  activityOf() {
    return undefined;
  }

  isDeleted(uid) {
    return this.#deleted.has(uid);
  }

  write(resource: Resource, previous: Resource | undefined) {
    compareAndSet(this.#specs, keyOf(nameOf(resource)), resource, previous);
  }

  writeRecord(uid, record, previous) {
    compareAndSet(this.#records, uid, record, previous);
  }

  erase(resource: Resource) {
    this.#deleted.add(resource.metadata.uid);
    this.#records.delete(resource.metadata.uid);
    compareAndSet(this.#specs, keyOf(nameOf(resource)), undefined, resource);
  }
}

export function compareAndSet(map: Map<string, unknown>, key: string, value, previous) {
  if (map.get(key) !== previous) throw new Conflict();
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
