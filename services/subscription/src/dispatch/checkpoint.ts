import { setTimeout as sleep } from "node:timers/promises";
import { type Floor, hasFlowControl, pauseOf, type Target } from "@millrace/model";
import { floorKey } from "@millrace/store";
import type { Depot } from "./depot.ts";
import type { Clearance, Fence } from "./fence.ts";
import type { Standing } from "./pacing/leads.ts";
import { hasCredentials, type Proof, prove } from "./secrets/proof.ts";

/** Leave to make one attempt, now. */
export interface Permit {
  readonly policy: Clearance;
  readonly proofs: ReadonlyMap<Target, Proof>;
}

/** The destinations that each of a Subscription's two lanes calls. */
const DESTINATIONS = { events: ["subscriber", "reply"], letters: ["deadLetterSink"] } as const;

const NO_PROOFS: Permit["proofs"] = new Map();
const RECHECK_MS = 250;

/** All that must hold before a lane calls: a policy in force, no pause, the lead, the secrets. */
export class Checkpoint {
  readonly fence: Fence;
  readonly #depot: Depot;
  readonly #floor: Floor;
  readonly #key: string;
  readonly #lane: keyof typeof DESTINATIONS;
  #missingSecret: string | undefined;
  #clearing: Promise<Permit | undefined> | undefined;
  #pause = { edition: {}, isPaused: false };

  constructor(depot: Depot, floor: Floor, fence: Fence, lane: keyof typeof DESTINATIONS) {
    this.fence = fence;
    this.#depot = depot;
    this.#floor = floor;
    this.#key = floorKey(floor);
    this.#lane = lane;
  }

  /** The policy, if a call could be made as far as is known with no read. */
  get lastSeen(): Clearance | undefined {
    const isHeld = this.#missingSecret !== undefined || this.#isPaused || this.standing !== "ours";
    return isHeld ? undefined : this.fence.lastSeen;
  }

  get missingSecret(): string | undefined {
    return this.#missingSecret;
  }

  get term(): number {
    return this.#depot.store.floors.termOf(this.#key);
  }

  /** Whose the calls are to make. With no flow control, they are every replica's. */
  get standing(): Standing {
    const route = this.fence.lastSeen?.action;
    if (this.#lane === "letters" || route === undefined || !hasFlowControl(route)) return "ours";
    return this.#depot.leads.standingAt(this.#key);
  }

  /**
   * For events that have arrived by now. While something holds them they wait here, since handed
   * back they would only come again. Undefined if this replica is not the one to deliver them.
   */
  clear(): Promise<Permit | undefined> {
    // Those that come off the socket together share one. Its read begins later than this tick.
    if (this.#clearing === undefined) queueMicrotask(() => (this.#clearing = undefined));
    return (this.#clearing ??= this.#clear());
  }

  async #clear(): Promise<Permit | undefined> {
    for (;;) {
      const policy = await this.fence.confirm().catch(() => undefined);
      if (this.fence.isClosed || this.standing === "theirs") return undefined;
      const proofs = policy && (await this.#readSecrets(policy));
      if (policy && proofs && this.lastSeen === policy) return { policy, proofs };
      await sleep(RECHECK_MS);
    }
  }

  /** Notices a secret that has come or gone, also while there is no event. */
  async checkSecrets(): Promise<void> {
    const policy = this.fence.lastSeen;
    if (policy) await this.#readSecrets(policy);
  }

  async #readSecrets({ action }: Clearance): Promise<Permit["proofs"] | undefined> {
    let proofs = NO_PROOFS;
    for (const field of DESTINATIONS[this.#lane]) {
      const target = action[field];
      if (!hasCredentials(target)) continue;
      const proof = await prove(target, (name) => this.#depot.secrets.read(name));
      if ("problem" in proof) {
        this.#missingSecret = `${field}: ${proof.problem}`;
        return undefined;
      }
      proofs = new Map([...proofs, [target, proof]]);
    }
    this.#missingSecret = undefined;
    return proofs;
  }

  get #isPaused(): boolean {
    const { resources } = this.#depot.store;
    if (this.#pause.edition !== resources.edition) {
      this.#pause = { edition: resources.edition, isPaused: this.#findPause() };
    }
    return this.#pause.isPaused;
  }

  #findPause(): boolean {
    const { resources } = this.#depot.store;
    const resource = resources.get(this.#floor.subscription);
    // A paused Broker goes on routing, so that each Trigger shows what waits for it.
    if (resource?.kind === "Broker")
      return this.#lane === "letters" && resource.pausedSince !== undefined;
    return resource !== undefined && pauseOf(resource, resources) !== undefined;
  }
}
