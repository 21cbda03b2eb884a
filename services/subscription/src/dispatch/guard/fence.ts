import { type Action, type Binding, isOlder, type Policy } from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import { bindingKey, type Mesh, sendToActor } from "@millrace/store";

/** A policy that is current, and that delivers rather than holds its events. */
export type ActivePolicy = Omit<Policy, "action"> & { readonly action: Action };

/** The policy, unless it is older than its binding's revision or delivers nothing. */
export function admit(
  policy: Policy | undefined,
  binding: Binding | undefined,
): ActivePolicy | undefined {
  if (policy === undefined || policy.action.kind === "hold" || !binding) return undefined;
  return isOlder(policy.revision, binding.revision) ? undefined : (policy as ActivePolicy);
}

/**
 * Keeps one Subscription's deliveries from using a policy that has been replaced.
 *
 * A Subscription's binding names the oldest revision of its policy that may still be used, and the
 * Subscription turns Ready only after that binding is stored. The fence reads the binding after an
 * event has arrived. So it sees every edit that was Ready before the event was accepted, however
 * long this process was frozen, and it needs no clock.
 */
export class Fence {
  readonly #mesh: Mesh;
  readonly #key: string;
  #policy: Policy | undefined;
  #closed = false;

  /** Fetches the policy, if the one in memory is older than the binding as last seen. */
  readonly refresh = coalesce(() => this.#fetchPolicy());

  constructor(mesh: Mesh, binding: Binding) {
    this.#mesh = mesh;
    this.#key = bindingKey(binding);
  }

  /** As last seen, with no read. Good enough to decide on pulling, but not on calling. */
  get lastSeen(): ActivePolicy | undefined {
    return this.#closed ? undefined : admit(this.#policy, this.#mesh.store.bindings.get(this.#key));
  }

  /** Whether the policy in memory is older than the binding's revision. */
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
    // The resources are read too, because a new Subscription may be paused from its first moment.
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
