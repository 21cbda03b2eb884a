import { setTimeout as sleep } from "node:timers/promises";
import { type Binding, displayName } from "@millrace/model";
import { RepeatedWarning } from "@millrace/runtime";
import { causeOf, DEFAULT_CONCURRENCY, type Published, writeLetter } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import type { SendFailure } from "../failure/send-failure.ts";
import type { Fence } from "../guard/fence.ts";
import type { Attempt } from "../handlers/handler.ts";
import { idSuffixOf } from "../progress/progress.ts";
import { sealWhatFits } from "../progress/seal.ts";

const RETRY_MS = 1_000;

/** Stores one Subscription's dead letters. An event leaves its channel only once that is done. */
export class DeadLetterWriter {
  readonly #context: DispatchContext;
  readonly #subscription: Binding["subscription"];
  readonly #fence: Fence;
  readonly #warning: RepeatedWarning;
  #waiting = 0;

  constructor(context: DispatchContext, { subscription }: Binding, fence: Fence) {
    this.#context = context;
    this.#subscription = subscription;
    this.#fence = fence;
    this.#warning = new RepeatedWarning(context.log);
  }

  /**
   * While the store is full, a letter waits here and is tried again each second. Waiting letters
   * may take up half of the Subscription's concurrency. The other half is left to healthy events,
   * so a further letter gets "noRoom", and its event must go back to the channel. A letter that is
   * stored gives its id.
   */
  async write(
    attempt: Attempt<DecodedEvent>,
    sent: SendFailure,
  ): Promise<number | "noRoom" | "stopped"> {
    const { message, policy, carried, observation } = attempt;
    const { event = message.event, failure, attempts = attempt.number } = sent;
    const progress = sealWhatFits(this.#context.store, message.run, sent.progress, event);
    const letter = writeLetter({
      origin: { uid: policy.revision.uid, step: policy.step },
      run: message.run,
      content: sent.event ? { kind: "event", event: sent.event } : message.content,
      failure,
      meta: { carried, hops: message.meta.hops + 1, key: message.idempotencyKey, progress },
      attempts,
      time: new Date(),
    });
    // Another delivery's letter, which says that nothing was undone, must not stand in for this one.
    const suffix = failure.undo === "undone" ? "-undone" : idSuffixOf(message, sent.progress);
    const store = async (): Promise<Published> => {
      const { deadLetterStore } = this.#context.store;
      const result = await deadLetterStore.add(this.#subscription, letter, message.key + suffix);
      if (result.kind !== "stored") this.#warn(result);
      else if (!result.isRepeat) observation.letterStored?.();
      return result;
    };

    const first = await store();
    if (first.kind === "stored") return first.sequence;
    const { concurrency = DEFAULT_CONCURRENCY } = policy.action;
    if (first.kind === "full" && this.#waiting + 1 > concurrency / 2) return "noRoom";

    this.#waiting++;
    try {
      while (!this.#fence.isClosed) {
        await sleep(RETRY_MS);
        const again = await store();
        if (again.kind === "stored") return again.sequence;
      }
      return "stopped";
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
