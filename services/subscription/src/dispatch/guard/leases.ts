import { Membership } from "@millrace/runtime";
import type { Mesh, Store } from "@millrace/store";

export type LeaseState = "ours" | "theirs" | "vacant";

/**
 * Which replica makes the calls of each Subscription that has flow control. A lead is stored beside
 * the floor, so the read that fences every call also tells a replica that it has lost one.
 *
 * It changes hands only when its holder gives it up or falls silent. Moving it to spread the load
 * would have two replicas calling at once.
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

  /** While we hear nobody, silence is no reason to take a lead. */
  cutOff(): void {
    this.#membership.listenAfresh();
  }

  stop(): void {
    this.#membership.leave();
  }
}
