import { routedStreamIdOf, type SchedulingStep } from "@millrace/model";
import type { Store } from "@millrace/store";

/** The events that a Broker had accepted at one time, on their way to a step's Trigger. */
interface Mark {
  readonly timeMs: number;
  readonly accepted: number;
  /** The last sequence of the Triggers' stream, once the router has passed `accepted`. */
  routed?: number;
}

/**
 * Tells up to which time a `waitFor` step has heard all of its Broker's events. A timeout waits for
 * that, or after an outage it would beat an event that was accepted in good time.
 */
export class HearingCheck {
  readonly #store: Store;
  #heardUpToMs = 0;
  #mark: Mark | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Never waits. If the answer is before `neededMs`, ask again later. */
  async heardUpToMs(
    { subscription }: SchedulingStep,
    brokerName: string,
    neededMs: number,
    nowMs: number,
  ): Promise<number> {
    if (this.#heardUpToMs >= neededMs) return this.#heardUpToMs;
    const { resources, channels } = this.#store;
    const { namespace, name } = subscription.metadata;
    const broker = resources.get({ kind: "Broker", namespace, name: brokerName })?.metadata.uid;
    const trigger = resources.get({ kind: "Trigger", namespace, name })?.metadata.uid;
    if (broker === undefined || trigger === undefined) return nowMs;

    const routed = routedStreamIdOf(broker);
    const mark = (this.#mark ??= {
      timeMs: nowMs,
      accepted: await channels.lastSequenceOf(broker),
    });
    if (mark.routed === undefined && (await channels.hasFinished(broker, broker, mark.accepted))) {
      mark.routed = await channels.lastSequenceOf(routed);
    }
    if (mark.routed !== undefined && (await channels.hasFinished(routed, trigger, mark.routed))) {
      this.#heardUpToMs = mark.timeMs;
      this.#mark = undefined;
    }
    return this.#heardUpToMs;
  }
}
