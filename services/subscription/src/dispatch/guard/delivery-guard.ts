import { setTimeout as sleep } from "node:timers/promises";
import {
  type Action,
  type Binding,
  finalTargetOf,
  hasFlowControl,
  isChannel,
  type Obstacle,
  pauseOf,
  routesOf,
  type Target,
} from "@millrace/model";
import { bindingKey, type ConsumerAddress, type WithdrawalTest } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import {
  type CredentialsByTarget,
  hasCredentials,
  resolveCredentials,
} from "../transport/credentials.ts";
import { decideAccess } from "./decide-access.ts";
import type { ActivePolicy, Fence } from "./fence.ts";
import type { LeaseState } from "./leases.ts";

/** Permission to make one attempt, now, with all that the attempt needs. */
export interface Permit {
  readonly policy: ActivePolicy;
  readonly credentials: CredentialsByTarget;
}

/** A Subscription has one consumer for its events, and one for its sink's dead letters. */
export type ConsumerRole = "events" | "sink";

/** The targets that one consumer's messages are sent to, each with the field that names it. */
export function targetsOf(action: Action, role: ConsumerRole): [field: string, Target][] {
  if (role === "sink")
    return action.deadLetterSink ? [["deadLetterSink", action.deadLetterSink]] : [];
  const targets = routesOf(action).map((route): [string, Target] => [
    "name" in route ? `call ${String(route.name)}` : "subscriber",
    route.subscriber,
  ]);
  return action.reply ? [...targets, ["reply", action.reply]] : targets;
}

const NO_CREDENTIALS: CredentialsByTarget = new Map();
const RECHECK_MS = 250;

/**
 * Checks all that must hold before an attempt on one consumer's messages: the policy is current,
 * nothing is paused or held, this replica has the lease if one is needed, and the secrets can be read.
 */
export class DeliveryGuard {
  readonly binding: Binding;
  readonly fence: Fence;
  readonly role: ConsumerRole;
  readonly consumer: ConsumerAddress;
  /** Whether an operator has taken an event away. It is as current as the last permit. */
  readonly withdrawalOf: WithdrawalTest;
  readonly #context: DispatchContext;
  readonly #key: string;
  #missingCredential: Obstacle | undefined;
  #acquiring: Promise<Permit | undefined> | undefined;
  #pause = { edition: {}, isPaused: false };

  constructor(context: DispatchContext, binding: Binding, fence: Fence, role: ConsumerRole) {
    const { consumers, withdrawals } = context.store;
    const { uid } = binding.revision;
    this.binding = binding;
    this.fence = fence;
    this.role = role;
    this.consumer =
      role === "sink" ? consumers.ofLetters(uid) : consumers.ofEvents(binding.channelUid, uid);
    this.withdrawalOf =
      role === "sink" ? (): undefined => undefined : withdrawals.testFor(binding.channelUid, uid);
    this.#context = context;
    this.#key = bindingKey(binding);
  }

  /** The policy, if an attempt could be made as far as this replica knows without a read. */
  get lastSeen(): ActivePolicy | undefined {
    const policy = this.fence.lastSeen;
    return this.#access(policy) === "go" ? policy : undefined;
  }

  /** A secret that cannot be read, or a token that cannot be fetched. */
  get missingCredential(): Obstacle | undefined {
    return this.#missingCredential;
  }

  /** Changes whenever the lease changes hands. */
  get leaseTerm(): number {
    return this.#context.store.bindings.termOf(this.#key);
  }

  /** Only flow control needs a lease. Without it, every replica counts as the holder. */
  get leaseState(): LeaseState {
    const route = this.fence.lastSeen?.action;
    if (this.role === "sink" || route === undefined || !hasFlowControl(route)) return "ours";
    return this.#context.leases.stateOf(this.#key);
  }

  /**
   * Resolves to a permit for the messages that have arrived by now, or to undefined if this replica
   * is not the one to deliver them. During a pause they wait here, since after a nak they would
   * only come again.
   */
  acquire(): Promise<Permit | undefined> {
    // Messages that come off the socket together share one permit. That is safe, because the read
    // for it begins in a later tick, and so after all of them have arrived.
    if (this.#acquiring === undefined) queueMicrotask(() => (this.#acquiring = undefined));
    return (this.#acquiring ??= this.#acquire());
  }

  /** Notices a secret that has come or gone, also while there is no event. */
  async checkSecrets(): Promise<void> {
    const policy = this.fence.lastSeen;
    if (policy) await this.#readSecrets(policy);
  }

  async #acquire(): Promise<Permit | undefined> {
    for (;;) {
      const policy = await this.fence.confirm().catch(() => undefined);
      if (this.#access(policy) === "giveBack") return undefined;
      const credentials = policy && (await this.#readSecrets(policy));
      // Anything may have changed while the secrets were read.
      if (policy && credentials && this.lastSeen === policy) return { policy, credentials };
      await sleep(RECHECK_MS);
    }
  }

  #access(policy: ActivePolicy | undefined): ReturnType<typeof decideAccess> {
    return decideAccess({
      isClosed: this.fence.isClosed,
      lease: this.leaseState,
      hasPolicy: policy !== undefined,
      isPaused: this.#isPaused || this.#context.store.holds.isHeld,
      lacksCredential: this.#missingCredential !== undefined,
    });
  }

  async #readSecrets({ action }: ActivePolicy): Promise<CredentialsByTarget | undefined> {
    let all = NO_CREDENTIALS;
    for (const [field, named] of targetsOf(action, this.role)) {
      const target = finalTargetOf(named);
      if (!hasCredentials(target)) continue;
      const resolved = await resolveCredentials(target, this.#context);
      if ("reason" in resolved) {
        this.#missingCredential = { ...resolved, message: `${field}: ${resolved.message}` };
        return undefined;
      }
      all = new Map([...all, [target, resolved]]);
    }
    this.#missingCredential = undefined;
    return all;
  }

  /** Asked for every message, so it is looked up again only when some resource has changed. */
  get #isPaused(): boolean {
    const { resources } = this.#context.store;
    if (this.#pause.edition !== resources.edition) {
      this.#pause = { edition: resources.edition, isPaused: this.#findPause() };
    }
    return this.#pause.isPaused;
  }

  #findPause(): boolean {
    const { resources } = this.#context.store;
    const resource = resources.get(this.binding.subscription);
    // A paused Broker goes on routing, so that each Trigger shows what waits for it.
    if (resource && isChannel(resource))
      return this.role === "sink" && resource.pausedSince !== undefined;
    return resource !== undefined && pauseOf(resource, resources) !== undefined;
  }
}
