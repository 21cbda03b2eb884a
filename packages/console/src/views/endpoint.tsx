import type { ResourceName } from "@millrace/model";
import type { VNode } from "preact";
import { usePoll } from "../gateway/polling.ts";
import { Address, Command, Facts, Heading, Loading } from "../parts/basics.tsx";
import { Faults } from "../parts/faults.tsx";
import { named } from "../text/commands.ts";

/** An Endpoint only names a URL, so it has no graph, no events and nothing to pause. */
export function EndpointView({ of }: { of: ResourceName<"Endpoint"> }): VNode {
  const reading = usePoll((client) => client.graph(of));
  const endpoint = reading.value;
  return (
    <>
      <Heading title={of.name} above={`${of.kind} in ${of.namespace}`} />
      {endpoint ? (
        <section class="card stack">
          <Faults of={endpoint} />
          <Facts facts={[["URL", endpoint.address && <Address text={endpoint.address.url} />]]} />
          <p class="dim">It holds no events. To stop calls to it, pause the steps that call it.</p>
          <Command words={["describe", ...named(of)]} />
        </section>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}
