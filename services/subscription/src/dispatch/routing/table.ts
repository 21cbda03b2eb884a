import type { CloudEvent } from "@millrace/events";
import { FilterIndex, type TriggerFilters } from "@millrace/events/filter";
import { type Floor, isOrdered, isRetiring, routedFeedOf, subscriptionsOf } from "@millrace/model";
import { type Store, shared } from "@millrace/store";
import { deliveryKeys, type Keyed } from "../keys.ts";

export interface Row {
  readonly keyOf: (message: Keyed) => string;
  readonly subject: string;
  readonly isOrdered: boolean;
  readonly filters: TriggerFilters;
}

/** One Broker's Triggers. It is as fresh as the floors, so the read that fences those covers it. */
export class RoutingTable {
  readonly #store: Store;
  readonly #router: Floor;
  #index = new FilterIndex<Row>([]);
  #floorsVersion = -1;

  readonly #rebuild = shared(async () => {
    const { floors, resources } = this.#store;
    const { version } = floors;
    // A Trigger is stored before its floor, so this read finds every one that has a floor.
    await resources.sync();
    this.#index = new FilterIndex(this.#build());
    this.#floorsVersion = version;
  });

  constructor(store: Store, router: Floor) {
    this.#store = store;
    this.#router = router;
  }

  async matching(event: CloudEvent): Promise<Row[]> {
    if (this.#floorsVersion !== this.#store.floors.version) await this.#rebuild();
    return this.#index.matching(event);
  }

  #build(): Row[] {
    const { resources, floors, layout } = this.#store;
    const { channel: name, channelUid } = this.#router;
    const broker = resources.get(name);
    if (broker?.metadata.uid !== channelUid) return [];
    const feed = routedFeedOf(channelUid);

    return subscriptionsOf(resources, name).flatMap((trigger) => {
      if (trigger.kind !== "Trigger" || isRetiring(trigger)) return [];
      const triggerUid = trigger.metadata.uid;
      // A new filter waits for its floor, or its events would go to the old subscriber. A Trigger
      // that has no floor yet gets the events that its new Broker is already accepting.
      const filters = floors.of(feed, triggerUid)?.filters ?? trigger.spec;
      const subject = layout.inlet(feed, triggerUid);
      return {
        keyOf: deliveryKeys(this.#store, triggerUid, channelUid),
        subject,
        isOrdered: isOrdered(trigger, broker),
        filters,
      };
    });
  }
}
