import { Membership } from "@millrace/runtime";
import type { Mesh, Store } from "@millrace/store";

export type LeaseState = "ours" | "theirs" | "vacant";

/**
 * A lease names the one replica that makes the calls of a Subscription with flow control. It is
 * stored beside the binding, so the fence's read also tells a replica that it has lost a lease.
 *
 * A lease changes hands only when its holder releases it or falls silent. Moving leases to spread
 * the load would let two replicas call at once.
 */
export class Leases {
  readonly #store: Store;
  readonly #membership: Membership;

  constructor({ store, bus }: Mesh) {
    this.#store = store;
    this.#membership = new Membership(bus, store.layout.members("dispatcher"), () => undefined);
  }

  get replica(): string {
    return this.#membership.self;
  }

  isGone(replica: string): boolean {
    return this.#membership.isGone(replica);
  }

  stateOf(key: string): LeaseState {
    const holder = this.#store.bindings.leaseOf(key)?.replica;
    if (holder === undefined || this.isGone(holder)) return "vacant";
    return holder === this.replica ? "ours" : "theirs";
  }

  /** Of the replicas that try, one succeeds. */
  async take(key: string): Promise<void> {
    await this.#store.bindings.setLease(key, { replica: this.replica }).catch(() => undefined);
  }

  /** If this fails, the others take over once they hear no more of us. */
  async release(key: string): Promise<void> {
    if (this.stateOf(key) !== "ours") return;
    await this.#store.bindings.setLease(key, undefined).catch(() => undefined);
  }

  /** While this replica is cut off from NATS, the others' silence is no reason to take a lease. */
  noteDisconnect(): void {
    this.#membership.listenAfresh();
  }

  stop(): void {
    this.#membership.leave();
  }
}
