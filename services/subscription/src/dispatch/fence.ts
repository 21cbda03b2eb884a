import { setTimeout as sleep } from "node:timers/promises";
import { type Floor, isOlder, type Policy, type Route } from "@millrace/model";
import { floorKey, type Mesh, sendEnvelope, shared } from "@millrace/store";

export type Clearance = Policy & { readonly action: Route };

const RECHECK_MS = 250;

/** The policy, if it may be used now that the floor is known. */
export function admit(policy: Policy | undefined, floor: Floor | undefined): Clearance | undefined {
  if (policy?.action.kind !== "route" || floor === undefined) return undefined;
  return isOlder(policy.revision, floor.revision) ? undefined : (policy as Clearance);
}

/**
 * Keeps one Subscription's deliveries from using a policy that has been replaced.
 *
 * It needs no clock. A Subscription turns Ready only after its floor is stored, so a read that
 * begins after an event has arrived sees every floor that was promised before that event was
 * accepted, however long this process was frozen.
 */
export class Fence {
  readonly #mesh: Mesh;
  readonly #key: string;
  #policy: Policy | undefined;
  #closed = false;

  /** Fetches the policy, if the one in hand is below the floor as last seen. */
  readonly refresh = shared(() => this.#fetchPolicy());

  constructor(mesh: Mesh, floor: Floor) {
    this.#mesh = mesh;
    this.#key = floorKey(floor);
  }

  /** As last seen, with no read. Good enough to decide on pulling, but not on calling. */
  get lastSeen(): Clearance | undefined {
    return this.#closed ? undefined : admit(this.#policy, this.#mesh.store.floors.get(this.#key));
  }

  /** Whether the policy in hand has fallen below the floor. */
  get isBehind(): boolean {
    const floor = this.#mesh.store.floors.get(this.#key);
    return floor !== undefined && isOlder(this.#policy?.revision, floor.revision);
  }

  /**
   * The policy for events that have arrived by now. While there is none, as when a reference does
   * not resolve, they wait here: handing them back would use up an attempt. Undefined once closed.
   */
  async clear(): Promise<Clearance | undefined> {
    for (;;) {
      const clearance = await this.#confirm().catch(() => undefined);
      if (clearance || this.#closed) return clearance;
      await sleep(RECHECK_MS);
    }
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  close(): void {
    this.#closed = true;
  }

  async #confirm(): Promise<Clearance | undefined> {
    await this.#mesh.store.floors.sync();
    if (this.isBehind) await this.refresh();
    return this.lastSeen;
  }

  async #fetchPolicy(): Promise<void> {
    const { floors, consumers } = this.#mesh.store;
    const floor = floors.get(this.#key);
    if (floor === undefined || !this.isBehind) return;

    const { revision, channel, channelUid } = floor;
    const policy = (await consumers.get(channelUid, revision.uid))?.policy;
    if (isOlder(policy?.revision, revision)) {
      sendEnvelope(this.#mesh, { to: channel, message: { kind: "policyLost", revision } });
    } else {
      this.#policy = policy;
    }
  }
}
