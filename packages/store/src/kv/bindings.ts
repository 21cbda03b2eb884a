import type { Binding } from "@millrace/model";
import type { Bucket, Change } from "./bucket.ts";
import { HOLD } from "./holds.ts";
import { WITHDRAWN } from "./withdrawals.ts";

export function bindingKey({ channelUid, revision }: Binding): string {
  return bindingKeyOf(channelUid, revision.uid);
}

export function bindingKeyOf(channelUid: string, subscriptionUid: string): string {
  return `${channelUid}.${subscriptionUid}`;
}

/** Names the one replica that makes all the calls of a Subscription with flow control. */
export interface Lease {
  readonly replica: string;
}

const LEASE = "lead.";
const NOTICE = "notice";

/**
 * What a dispatcher confirms before it calls a subscriber: the Subscription's binding, and its
 * lease if it needs one. A binding attaches a Subscription to its channel, and names the oldest
 * policy revision that may be used.
 *
 * Bindings and leases have a bucket to themselves, so that one small read confirms them all.
 */
export class Bindings {
  readonly #bucket: Bucket;
  /** By stream id, and then by the consumer's uid. */
  readonly #byStream = new Map<string, Map<string, Binding>>();

  constructor(bucket: Bucket) {
    this.#bucket = bucket;
    bucket.on("change", (changes) => {
      for (const change of changes) if (isBindingKey(change.key)) this.#index(change);
    });
  }

  /** Resolves once this process knows every binding and lease that was stored before the call. */
  sync(): Promise<void> {
    return this.#bucket.sync();
  }

  /** Rises with every write. */
  get version(): number {
    return this.#bucket.sequence;
  }

  get(key: string): Binding | undefined {
    return this.#bucket.entry(key)?.value as Binding | undefined;
  }

  of(channelUid: string, subscriptionUid: string): Binding | undefined {
    return this.get(bindingKeyOf(channelUid, subscriptionUid));
  }

  list(): Binding[] {
    return [...this.#byStream.values()].flatMap((bindings) => [...bindings.values()]);
  }

  /** The bindings of the consumers that are attached to one stream. */
  ofStream(channelUid: string): Binding[] {
    return [...(this.#byStream.get(channelUid)?.values() ?? [])];
  }

  /** The uids of those consumers. */
  readersOf(channelUid: string): string[] {
    return [...(this.#byStream.get(channelUid)?.keys() ?? [])];
  }

  /**
   * Calls `changed` with a binding's key when the binding or its lease changes, and `noticed` after
   * each {@link announceChange}. Returns a function that stops watching.
   */
  watch(changed: (key: string) => void, noticed: () => void): () => void {
    const listener = (changes: readonly { key: string }[]): void => {
      for (const { key } of changes) {
        if (key === NOTICE) noticed();
        else if (isBindingKey(key)) changed(key);
        else if (key.startsWith(LEASE)) changed(key.slice(LEASE.length));
      }
    };
    this.#bucket.on("change", listener);
    return () => this.#bucket.off("change", listener);
  }

  /** Stores a binding by compare-and-set, if `previous` is still the stored one. */
  write(binding: Binding, previous: Binding | undefined): Promise<void> {
    return this.#bucket.write(bindingKey(binding), binding, previous);
  }

  async remove(channelUid: string, subscriptionUid: string): Promise<void> {
    const key = bindingKeyOf(channelUid, subscriptionUid);
    if (this.leaseOf(key)) await this.setLease(key, undefined);
    const binding = this.get(key);
    if (binding) await this.#bucket.write(key, undefined, binding);
  }

  leaseOf(key: string): Lease | undefined {
    return this.#bucket.entry(LEASE + key)?.value as Lease | undefined;
  }

  /**
   * Identifies one period of holding a lease. It changes with every write of the lease, even if the
   * same replica takes the lease again.
   */
  termOf(key: string): number {
    return this.#bucket.entry(LEASE + key)?.sequence ?? 0;
  }

  /** Takes or releases a lease, by compare-and-set on the lease as this process last saw it. */
  setLease(key: string, lease: Lease | undefined): Promise<void> {
    return this.#bucket.write(LEASE + key, lease, this.leaseOf(key));
  }

  /** Removes leases that a slow dispatcher took after their binding had been removed. */
  async removeStrayLeases(): Promise<void> {
    for (const { key, value } of this.#bucket.entries()) {
      const isStray = value && key.startsWith(LEASE) && !this.get(key.slice(LEASE.length));
      if (isStray) await this.#bucket.write(key, undefined, value);
    }
  }

  /** Changes with each {@link announceChange}. */
  get notice(): number {
    return this.#bucket.entry(NOTICE)?.sequence ?? 0;
  }

  /** Makes every dispatcher read the resources again before its next call. */
  async announceChange(): Promise<void> {
    await this.sync();
    await this.#bucket.write(NOTICE, {}, this.#bucket.entry(NOTICE)?.value);
  }

  /** Purges the delete markers that were written before `time`. */
  forgetRemovals(time: Date): Promise<void> {
    return this.#bucket.forgetBefore(time, ({ value }) => !value);
  }

  #index({ key, after }: Change): void {
    const [channelUid = "", uid = ""] = key.split(".");
    const bindings = this.#byStream.get(channelUid) ?? new Map<string, Binding>();
    if (after) bindings.set(uid, after as Binding);
    else bindings.delete(uid);
    if (bindings.size > 0) this.#byStream.set(channelUid, bindings);
    else this.#byStream.delete(channelUid);
  }
}

/** Whether a key of the bindings' bucket is only about the processes that run now. */
export function isTransientKey(key: string): boolean {
  return key === NOTICE || key.startsWith(LEASE) || key.startsWith(HOLD);
}

function isBindingKey(key: string): boolean {
  return !isTransientKey(key) && !key.startsWith(WITHDRAWN);
}
