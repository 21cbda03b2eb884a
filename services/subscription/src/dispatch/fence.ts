import { type Floor, isOlder, type Policy, type Route } from "@millrace/model";
import { floorKey, type Mesh, sendEnvelope, shared } from "@millrace/store";

export type Clearance = Policy & { readonly action: Route };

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

  /** The policy for events that have arrived by now, if there is one that delivers. */
  async confirm(): Promise<Clearance | undefined> {
    await this.#mesh.store.confirm();
    if (this.isBehind) await this.refresh();
    return this.lastSeen;
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  close(): void {
    this.#closed = true;
  }

  async #fetchPolicy(): Promise<void> {
    const { floors, consumers, resources } = this.#mesh.store;
    const floor = floors.get(this.#key);
    if (floor === undefined || !this.isBehind) return;

    const { revision, channel, channelUid } = floor;
    // Its Subscription must be known by then too, since that may have been paused from birth.
    const [consumer] = await Promise.all([
      consumers.get(channelUid, revision.uid),
      resources.sync(),
    ]);
    const policy = floor.policy ?? consumer?.policy;
    if (isOlder(policy?.revision, revision)) {
      sendEnvelope(this.#mesh, { to: channel, message: { kind: "policyLost", revision } });
    } else {
      this.#policy = policy;
    }
  }
}
