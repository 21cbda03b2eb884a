import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { displayName, nameOf, type Refusals, type WebhookSource } from "@millrace/model";
import { messageOf, RepeatedWarning } from "@millrace/runtime";
import { ConflictError, type Mesh } from "@millrace/store";
import { REFUSAL_MESSAGES, type RefusalCause } from "./refusal.ts";

const WRITE_INTERVAL_MS = 2_000;
const LATEST_KEPT = 10;
const MOST_CONFLICTS = 5;

/**
 * Adds this gateway's refusals to each source's activity record. The first is written at once, and
 * those that follow are gathered, so that a flood of bad requests makes few writes.
 */
export class RefusalRecorder {
  readonly #mesh: Mesh;
  /** Both maps are keyed by the source's uid. */
  readonly #unwritten = new Map<string, Refusals>();
  readonly #writers = new Map<string, Promise<void>>();
  readonly #warnings = new WeakMap<WebhookSource, Map<RefusalCause, RepeatedWarning>>();
  readonly #stopping = new AbortController();

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
    // Each source that is being refused has one listener on this signal.
    setMaxListeners(0, this.#stopping.signal);
  }

  record(source: WebhookSource, cause: RefusalCause): void {
    this.#warn(source, cause);
    const { uid } = source.metadata;
    const refusal = { time: new Date().toISOString(), cause, message: REFUSAL_MESSAGES[cause] };
    this.#add(uid, { counts: { [cause]: 1 }, latest: [refusal] });
    if (!this.#writers.has(uid)) this.#writers.set(uid, this.#keepWriting(uid));
  }

  /** Writes what is left, without waiting for the interval. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#writers.values());
  }

  /** Each cause has its own warning, so that a scanner's requests cannot hide a wrong secret. */
  #warn(source: WebhookSource, cause: RefusalCause): void {
    const warnings = this.#warnings.get(source) ?? new Map<RefusalCause, RepeatedWarning>();
    const warning = warnings.get(cause) ?? new RepeatedWarning(this.#mesh.log);
    this.#warnings.set(source, warnings.set(cause, warning));
    const name = nameOf(source);
    const message = `${displayName(name)} refused a request: ${REFUSAL_MESSAGES[cause]}`;
    warning.warn(message, { source: name, cause });
  }

  #add(uid: string, refusals: Refusals): void {
    this.#unwritten.set(uid, merge(refusals, this.#unwritten.get(uid)));
  }

  async #keepWriting(uid: string): Promise<void> {
    const { signal } = this.#stopping;
    for (let next = this.#unwritten.get(uid); next; next = this.#unwritten.get(uid)) {
      this.#unwritten.delete(uid);
      try {
        await this.#write(uid, next);
      } catch (err) {
        this.#mesh.log.debug({ err }, `cannot record a webhook's refusals: ${messageOf(err)}`);
        if (!signal.aborted) this.#add(uid, next);
      }
      await sleep(WRITE_INTERVAL_MS, undefined, { signal }).catch(() => undefined);
    }
    this.#writers.delete(uid);
  }

  /** Other gateways add to the same record, so this is a compare-and-set. */
  async #write(uid: string, added: Refusals): Promise<void> {
    const { store } = this.#mesh;
    const { resources } = store;
    if (!store.connected) throw new Error("NATS is not connected");
    for (let conflicts = 0; resources.withUid(uid); conflicts++) {
      const previous = resources.activityAt(uid);
      const refusals = merge(added, previous?.refusals);
      try {
        return await resources.writeActivity(uid, { ...previous, refusals }, previous);
      } catch (error) {
        if (!(error instanceof ConflictError) || conflicts === MOST_CONFLICTS) throw error;
        await resources.sync();
      }
    }
  }
}

function merge(added: Refusals, earlier: Refusals | undefined): Refusals {
  if (earlier === undefined) return added;
  const counts = { ...earlier.counts };
  for (const [cause, count] of Object.entries(added.counts)) {
    counts[cause] = (counts[cause] ?? 0) + count;
  }
  const latest = [...added.latest, ...earlier.latest].sort(
    (a, b) => Number(a.time < b.time) - Number(a.time > b.time),
  );
  return { counts, latest: latest.slice(0, LATEST_KEPT) };
}
