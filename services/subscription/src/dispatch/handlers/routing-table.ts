import type { CloudEvent } from "@millrace/events";
import { FilterIndex, type TriggerFilters } from "@millrace/events/filter";
import {
  type Binding,
  isOrdered,
  isRetiring,
  routedStreamIdOf,
  subscriptionsOf,
} from "@millrace/model";
import { type Store, coalesce } from "@millrace/store";
import { deliveryKeys, type Keyed } from "../idempotency-keys.ts";

export interface TriggerRoute {
  readonly keyOf: (message: Keyed) => string;
  readonly subject: string;
  readonly isOrdered: boolean;
  readonly filters: TriggerFilters;
}

/** One Broker's Triggers. It is as fresh as the floors, so the read that fences those covers it. */
export class RoutingTable {
  readonly #store: Store;
  readonly #router: Binding;
  #index = new FilterIndex<TriggerRoute>([]);
  #bindingsVersion = -1;

  readonly #rebuild = coalesce(async () => {
    const { bindings, resources } = this.#store;
    const { version } = bindings;
    // A Trigger is stored before its floor, so this read finds every one that has a floor.
    await resources.sync();
    this.#index = new FilterIndex(this.#build());
    this.#bindingsVersion = version;
  });

  constructor(store: Store, router: Binding) {
    this.#store = store;
    this.#router = router;
  }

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
      // A new filter waits for its floor, or its events would go to the old subscriber. A Trigger
      // that has no floor yet gets the events that its new Broker is already accepting.
      const filters = bindings.of(streamId, triggerUid)?.filters ?? trigger.spec;
      const subject = layout.consumerSubject(streamId, triggerUid);
      return {
        keyOf: deliveryKeys(this.#store, triggerUid, channelUid),
        subject,
        isOrdered: isOrdered(trigger, broker),
        filters,
      };
    });
  }
}
