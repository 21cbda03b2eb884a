import { setTimeout as sleep } from "node:timers/promises";
import { displayName, type ResourceName } from "@millrace/model";
import { RepeatedWarning } from "@millrace/runtime";
import { causeOf, type FailedDelivery, type Published, writeLetter } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { Fence } from "../guard/fence.ts";
import { NAK, type AckAction, MAX_CONCURRENCY } from "../consumer-loop.ts";
import type { Observation } from "../../observe/observer.ts";

const RETRY_MS = 1_000;
const FAIL_AGAIN_LATER: AckAction = { kind: "retry", delayMs: 10_000 };

/** Stores one Subscription's dead letters. An event leaves its channel only once that is done. */
export class DeadLetterWriter {
  readonly #context: DispatchContext;
  readonly #subscription: ResourceName;
  readonly #fence: Fence;
  readonly #warning: RepeatedWarning;
  #waiting = 0;

  constructor(context: DispatchContext, subscription: ResourceName, fence: Fence) {
    this.#context = context;
    this.#subscription = subscription;
    this.#fence = fence;
    this.#warning = new RepeatedWarning(context.log);
  }

  /** With no room for it, it waits in memory, but leaves half the `slots` to healthy events. */
  async write(
    key: string,
    failed: FailedDelivery,
    observation: Observation,
    slots = MAX_CONCURRENCY,
  ): Promise<AckAction> {
    const letter = writeLetter(failed);
    const store = async (): Promise<Published> => {
      const result = await this.#context.store.deadLetterStore.add(this.#subscription, letter, key);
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
      return NAK;
    } finally {
      this.#waiting--;
    }
  }

  #warn(refusal: Published): void {
    const { store } = this.#context;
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
