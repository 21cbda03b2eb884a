import { isAddressable, type ResourceName } from "@millrace/model";
import type { VNode } from "preact";
import { ResourceHead } from "../parts/names.tsx";
import { Send } from "../parts/send.tsx";
import { Tail } from "../parts/tail.tsx";
import { useHeartbeat } from "../reading.ts";

export function EventsView({ of }: { of: ResourceName }): VNode {
  useHeartbeat();
  return (
    <>
      <ResourceHead of={of} view="events" />
      <div class="beside">
        <Tail of={of} />
        {isAddressable(of) && <Send to={of} />}
      </div>
    </>
  );
}
