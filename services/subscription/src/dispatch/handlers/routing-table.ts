import type { CloudEvent } from "@millrace/events";
import { FilterIndex, type TriggerFilters } from "@millrace/events/filter";
import {
  type Binding,
  isOrdered,
  isRetiring,
  routedStreamIdOf,
  subscriptionsOf,
} from "@millrace/model";
import { coalesce } from "@millrace/runtime";
import { idempotencyKeys, type Keyed, type Store } from "@millrace/store";
import { type Cap, capOf } from "../overflow/cap.ts";

export interface TriggerRoute {
  readonly uid: string;
  readonly name: string;
  readonly keyOf: (message: Keyed) => string;
  readonly subject: string;
  readonly isOrdered: boolean;
  /** It hears the events of a `waitFor`. */
  readonly isListener: boolean;
  readonly filters: TriggerFilters;
  readonly cap: Cap | undefined;
}

/**
 * One Broker's Triggers and their filters. It is rebuilt whenever a binding changes, so the fence's
 * read of the bindings, which precedes every attempt, also keeps this table current.
 */
export class RoutingTable {
  readonly #store: Store;
  readonly #router: Binding;
  #index = new FilterIndex<TriggerRoute>([]);
  #bindingsVersion = -1;

  readonly #rebuild = coalesce(async () => {
    const { bindings, resources } = this.#store;
    const { version } = bindings;
    // A Trigger is stored before its binding, so this read finds every one that has a binding.
    await resources.sync();
    this.#index = new FilterIndex(this.#build());
    this.#bindingsVersion = version;
  });

  constructor(store: Store, router: Binding) {
    this.#store = store;
    this.#router = router;
  }

  /** The Triggers that match, and those whose `jsonata` filters have yet to decide that. */
  async matching(event: CloudEvent): Promise<TriggerRoute[]> {
    if (this.#bindingsVersion !== this.#store.bindings.version) await this.#rebuild();
    return this.#index.matching(event);
  }

  #build(): TriggerRoute[] {
    const { resources, bindings, layout } = this.#store;
    const { channel: name, channelUid } = this.#router;
    const broker = resources.get(name);
    if (broker?.metadata.uid !== channelUid) return [];
    const streamId = routedStreamIdOf(channelUid);

    return subscriptionsOf(resources, name).flatMap((trigger) => {
      if (trigger.kind !== "Trigger" || isRetiring(trigger)) return [];
      const triggerUid = trigger.metadata.uid;
      // An edited filter counts only once it is in the binding, or its events would go to the old
      // subscriber. A Trigger with no binding yet gets the events that its new Broker accepts.
      const filters = bindings.of(streamId, triggerUid)?.filters ?? trigger.spec;
      const subject = layout.consumerSubject(streamId, triggerUid);
      return {
        uid: triggerUid,
        name: trigger.metadata.name,
        keyOf: idempotencyKeys(this.#store, triggerUid, channelUid),
        subject,
        isOrdered: isOrdered(trigger, broker),
        isListener: trigger.spec.listen !== undefined,
        filters,
        cap: capOf(trigger, bindings.of(streamId, triggerUid), resources),
      };
    });
  }
}
