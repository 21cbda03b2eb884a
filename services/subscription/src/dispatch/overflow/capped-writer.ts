import { bindingKey, type Published } from "@millrace/store";
import type { DispatchContext } from "../context.ts";
import { BacklogEstimator } from "./backlog-estimator.ts";
import type { Cap } from "./cap.ts";
import { type Copy, type Overflowed, OverflowLetters } from "./overflow-letters.ts";

interface CappedTrigger {
  readonly backlog: BacklogEstimator;
  readonly letters: OverflowLetters;
}

/**
 * Stores a router's copies for the Triggers that have a `maxBacklog`. An event past the cap becomes
 * the Trigger's dead letter instead. The router decides this, because the Trigger's own dispatcher
 * may be paused or stuck in calls.
 */
export class CappedWriter {
  readonly #context: DispatchContext;
  readonly #triggers = new Map<string, CappedTrigger>();

  constructor(context: DispatchContext) {
    this.#context = context;
  }

  async publish(cap: Cap, copy: Copy): Promise<Published | Overflowed> {
    const { writer } = this.#context.store;
    const { write, isRepeat } = copy;
    const { backlog, letters } = this.#triggerOf(cap);

    // The backlog may have changed since an earlier try, whose decision must stand.
    if (isRepeat) {
      const earlier = (await letters.find(cap, copy)) ?? (await writer.findStored(write));
      if (earlier) return earlier;
    }

    const result = await backlog.within(cap.maxBacklog, () => writer.publish(write));
    if (result !== "overflow") return result;
    // To wait for room among the dead letters would hold up all the other Triggers.
    return (await letters.add(cap, copy)) ?? writer.publish(write);
  }

  #triggerOf({ binding }: Cap): CappedTrigger {
    const key = bindingKey(binding);
    const known = this.#triggers.get(key);
    if (known) return known;

    this.#forgetUncapped();
    const { consumers } = this.#context.store;
    const readBacklog = async (): Promise<number> => {
      const reading = consumers.get(binding.channelUid, binding.revision.uid);
      // A backlog that cannot be read is no reason to refuse an event, or to stop routing.
      return (await reading.catch(() => undefined))?.backlog ?? 0;
    };
    const trigger = {
      backlog: new BacklogEstimator(readBacklog),
      letters: new OverflowLetters(this.#context),
    };
    this.#triggers.set(key, trigger);
    return trigger;
  }

  #forgetUncapped(): void {
    const { bindings } = this.#context.store;
    for (const key of this.#triggers.keys()) {
      if (bindings.get(key)?.maxBacklog === undefined) this.#triggers.delete(key);
    }
  }
}
