import { allStagesOf, channelNamesOf, type Resource } from "@millrace/model";
import type { Store } from "@millrace/store";

/** Events that were accepted and are not yet delivered or dead. */
export async function backlogOf(store: Store, resource: Resource): Promise<number> {
  switch (resource.kind) {
    case "Endpoint":
      return 0;
    case "Channel":
      return store.channels.backlogOf(resource.metadata.uid);
    case "Subscription":
      return (await store.consumerOf(resource))?.backlog ?? 0;
    default: {
      // Front to back. A reply is stored before its event is removed, so none slips past uncounted.
      const { namespace } = resource.metadata;
      let backlog = 0;
      for (const name of channelNamesOf(allStagesOf(resource, store.resources))) {
        const channel = store.resources.get({ kind: "Channel", namespace, name });
        if (channel) backlog += await backlogOf(store, channel);
      }
      return backlog;
    }
  }
}
