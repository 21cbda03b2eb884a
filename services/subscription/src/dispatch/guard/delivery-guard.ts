import { setTimeout as sleep } from "node:timers/promises";
import { type Binding, hasFlowControl, pauseOf, type Target } from "@millrace/model";
import { bindingKey } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { ActivePolicy, Fence } from "./fence.ts";
import type { LeaseState } from "./leases.ts";
import {
  hasCredentials,
  type ResolvedCredentials,
  resolveCredentials,
} from "../transport/credentials.ts";

/** Leave to make one attempt, now. */
export interface Permit {
  readonly policy: ActivePolicy;
  readonly credentialsByTarget: ReadonlyMap<Target, ResolvedCredentials>;
}

/** The destinations that each of a Subscription's two lanes calls. */
const DESTINATIONS = { events: ["subscriber", "reply"], letters: ["deadLetterSink"] } as const;

const NO_CREDENTIALS: Permit["credentialsByTarget"] = new Map();
const RECHECK_MS = 250;

/** All that must hold before a lane calls: a policy in force, no pause, the lead, the secrets. */
export class DeliveryGuard {
  readonly fence: Fence;
  readonly #context: DispatchContext;
  readonly #binding: Binding;
  readonly #key: string;
  readonly #loop: keyof typeof DESTINATIONS;
  #missingSecret: string | undefined;
  #acquiring: Promise<Permit | undefined> | undefined;
  #pause = { edition: {}, isPaused: false };

  constructor(
    context: DispatchContext,
    binding: Binding,
    fence: Fence,
    loop: keyof typeof DESTINATIONS,
  ) {
    this.fence = fence;
    this.#context = context;
    this.#binding = binding;
    this.#key = bindingKey(binding);
    this.#loop = loop;
  }

  /** The policy, if a call could be made as far as is known with no read. */
  get lastSeen(): ActivePolicy | undefined {
    const isHeld =
      this.#missingSecret !== undefined || this.#isPaused || this.leaseState !== "ours";
    return isHeld ? undefined : this.fence.lastSeen;
  }

  get missingSecret(): string | undefined {
    return this.#missingSecret;
  }

  get term(): number {
    return this.#context.store.bindings.termOf(this.#key);
  }

  /** Whose the calls are to make. With no flow control, they are every replica's. */
  get leaseState(): LeaseState {
    const route = this.fence.lastSeen?.action;
    if (this.#loop === "letters" || route === undefined || !hasFlowControl(route)) return "ours";
    return this.#context.leases.stateOf(this.#key);
  }

  /**
   * For events that have arrived by now. While something holds them they wait here, since handed
   * back they would only come again. Undefined if this replica is not the one to deliver them.
   */
  acquire(): Promise<Permit | undefined> {
    // Those that come off the socket together share one. Its read begins later than this tick.
    if (this.#acquiring === undefined) queueMicrotask(() => (this.#acquiring = undefined));
    return (this.#acquiring ??= this.#acquire());
  }

  async #acquire(): Promise<Permit | undefined> {
    for (;;) {
      const policy = await this.fence.confirm().catch(() => undefined);
      if (this.fence.isClosed || this.leaseState === "theirs") return undefined;
      const credentialsByTarget = policy && (await this.#readSecrets(policy));
      if (policy && credentialsByTarget && this.lastSeen === policy)
        return { policy, credentialsByTarget };
      await sleep(RECHECK_MS);
    }
  }

  /** Notices a secret that has come or gone, also while there is no event. */
  async checkSecrets(): Promise<void> {
    const policy = this.fence.lastSeen;
    if (policy) await this.#readSecrets(policy);
  }

  async #readSecrets({ action }: ActivePolicy): Promise<Permit["credentialsByTarget"] | undefined> {
    let credentialsByTarget = NO_CREDENTIALS;
    for (const field of DESTINATIONS[this.#loop]) {
      const target = action[field];
      if (!hasCredentials(target)) continue;
      const credentials = await resolveCredentials(target, (name) =>
        this.#context.secrets.read(name),
      );
      if ("problem" in credentials) {
        this.#missingSecret = `${field}: ${credentials.problem}`;
        return undefined;
      }
      credentialsByTarget = new Map([...credentialsByTarget, [target, credentials]]);
    }
    this.#missingSecret = undefined;
    return credentialsByTarget;
  }

  get #isPaused(): boolean {
    const { resources } = this.#context.store;
    if (this.#pause.edition !== resources.edition) {
      this.#pause = { edition: resources.edition, isPaused: this.#findPause() };
    }
    return this.#pause.isPaused;
  }

  #findPause(): boolean {
    const { resources } = this.#context.store;
    const resource = resources.get(this.#binding.subscription);
    // A paused Broker goes on routing, so that each Trigger shows what waits for it.
    if (resource?.kind === "Broker")
      return this.#loop === "letters" && resource.pausedSince !== undefined;
    return resource !== undefined && pauseOf(resource, resources) !== undefined;
  }
}
