import { setTimeout as sleep } from "node:timers/promises";
import { displayName, type ResourceName } from "@millrace/model";
import { RepeatedWarning } from "@millrace/runtime";
import { causeOf, type Death, type Published, writeLetter } from "@millrace/store";
import type { Depot } from "./depot.ts";
import type { Fence } from "./fence.ts";
import { HAND_BACK, type Settlement, SLOTS } from "./lane.ts";
import type { Observation } from "./watching/observer.ts";

const RETRY_MS = 1_000;
const FAIL_AGAIN_LATER: Settlement = { kind: "retry", delayMs: 10_000 };

/** Stores one Subscription's dead letters. An event leaves its channel only once that is done. */
export class Burials {
  readonly #depot: Depot;
  readonly #subscription: ResourceName;
  readonly #fence: Fence;
  readonly #warning: RepeatedWarning;
  #waiting = 0;

  constructor(depot: Depot, subscription: ResourceName, fence: Fence) {
    this.#depot = depot;
    this.#subscription = subscription;
    this.#fence = fence;
    this.#warning = new RepeatedWarning(depot.log);
  }

  /** With no room for it, it waits in memory, but leaves half the `slots` to healthy events. */
  async bury(
    key: string,
    death: Death,
    observation: Observation,
    slots = SLOTS,
  ): Promise<Settlement> {
    const letter = writeLetter(death);
    const store = async (): Promise<Published> => {
      const result = await this.#depot.store.shelves.add(this.#subscription, letter, key);
      if (result.kind !== "stored") this.#warn(result);
      else if (!result.isRepeat) observation.letterStored?.();
      return result;
    };

    const first = await store();
    if (first.kind === "stored") return { kind: "dead" };
    if (first.kind === "full" && this.#waiting + 1 > slots / 2) return FAIL_AGAIN_LATER;

    this.#waiting++;
    try {
      while (!this.#fence.isClosed) {
        await sleep(RETRY_MS);
        if ((await store()).kind === "stored") return { kind: "dead" };
      }
      return HAND_BACK;
    } finally {
      this.#waiting--;
    }
  }

  #warn(refusal: Published): void {
    const { store } = this.#depot;
    const subscription = this.#subscription;
    const cause =
      refusal.kind === "full" && refusal.bound === "limit"
        ? `${store.resources.settings.maxDeadLetters} are stored (--max-dead-letters); replay or purge some`
        : causeOf(refusal);
    this.#warning.warn(
      `${displayName(subscription)}: failed events wait, as no dead letter can be stored: ${cause}`,
      { subscription },
    );
  }
}
