import { type Binding, isOlder, type Policy, type Route } from "@millrace/model";
import { bindingKey, type Mesh, sendToActor, coalesce } from "@millrace/store";

export type ActivePolicy = Policy & { readonly action: Route };

/** The policy, if it may be used now that the floor is known. */
export function admit(
  policy: Policy | undefined,
  binding: Binding | undefined,
): ActivePolicy | undefined {
  if (policy?.action.kind !== "route" || binding === undefined) return undefined;
  return isOlder(policy.revision, binding.revision) ? undefined : (policy as ActivePolicy);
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
  readonly refresh = coalesce(() => this.#fetchPolicy());

  constructor(mesh: Mesh, binding: Binding) {
    this.#mesh = mesh;
    this.#key = bindingKey(binding);
  }

  /** As last seen, with no read. Good enough to decide on pulling, but not on calling. */
  get lastSeen(): ActivePolicy | undefined {
    return this.#closed ? undefined : admit(this.#policy, this.#mesh.store.bindings.get(this.#key));
  }

  /** Whether the policy in hand has fallen below the floor. */
  get isBehind(): boolean {
    const binding = this.#mesh.store.bindings.get(this.#key);
    return binding !== undefined && isOlder(this.#policy?.revision, binding.revision);
  }

  /** The policy for events that have arrived by now, if there is one that delivers. */
  async confirm(): Promise<ActivePolicy | undefined> {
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
    const { bindings, consumers, resources } = this.#mesh.store;
    const binding = bindings.get(this.#key);
    if (binding === undefined || !this.isBehind) return;

    const { revision, channel, channelUid } = binding;
    // Its Subscription must be known by then too, since that may have been paused from birth.
    const [consumer] = await Promise.all([
      consumers.get(channelUid, revision.uid),
      resources.sync(),
    ]);
    const policy = binding.policy ?? consumer?.policy;
    if (isOlder(policy?.revision, revision)) {
      sendToActor(this.#mesh, { to: channel, message: { kind: "policyLost", revision } });
    } else {
      this.#policy = policy;
    }
  }
}
