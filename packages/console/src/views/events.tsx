import { isAddressable, type ResourceName } from "@millrace/model";
import type { VNode } from "preact";
import { useRight } from "../gateway/identity.ts";
import { usePoll } from "../gateway/polling.ts";
import { Notice } from "../parts/basics.tsx";
import { ResourceHead } from "../parts/names.tsx";
import { Send } from "../parts/send.tsx";
import { Tail } from "../parts/tail.tsx";
import { sentence } from "../text/wording.ts";

export function EventsView({ of }: { of: ResourceName }): VNode {
  const { value: graph, refusal } = usePoll((client) => client.graph(of));
  const maySend = useRight("publish");
  const isUnread = graph?.steps.length === 0 && !graph.notReady;
  return (
    <>
      <ResourceHead of={of} view="events" />
      {refusal && <Notice tone="bad">{sentence(refusal)}</Notice>}
      {isUnread && <Notice tone="warn">Nothing subscribes to it, so it keeps no events.</Notice>}
      <div class="beside">
        <Tail of={of} />
        {maySend && isAddressable(of) && (
          <Send to={of} isReady={graph !== undefined && !graph.notReady} />
        )}
      </div>
    </>
  );
}
