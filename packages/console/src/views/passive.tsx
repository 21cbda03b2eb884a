import type { Served } from "@millrace/api";
import { describeEndpoint, describeTransform, healthOf, type ResourceName } from "@millrace/model";
import type { VNode } from "preact";
import { usePoll } from "../gateway/polling.ts";
import { Command, type Fact, Facts, Heading, Loading } from "../parts/basics.tsx";
import { DestinationText } from "../parts/destination.tsx";
import { factsOf } from "../parts/details.tsx";
import { Faults } from "../parts/faults.tsx";
import { named } from "../text/commands.ts";

/** An Endpoint or EventTransform is only referred to, so it has no graph and nothing to pause. */
export function PassiveView({ of }: { of: ResourceName }): VNode {
  const reading = usePoll((client) => client.summary(of));
  const summary = reading.value;
  return (
    <>
      <Heading title={of.name} above={`${of.kind} in ${of.namespace}`} />
      {summary ? (
        <section class="card stack">
          <Faults of={{ ...summary, ...healthOf(summary.resource.status) }} />
          <Facts facts={specFacts(summary.resource)} />
          <p class="dim">It holds no events. To stop calls to it, pause the steps that call it.</p>
          <Command words={["describe", ...named(of)]} />
        </section>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}

function specFacts({ kind, metadata, spec, status }: Served): Fact[] {
  if (kind === "Endpoint") return factsOf(describeEndpoint(spec));
  if (kind !== "EventTransform") return [];
  const { expression, reply } = describeTransform(spec);
  const sink = spec.sink && (
    <DestinationText to={spec.sink} uri={status.sinkUri} namespace={metadata.namespace} />
  );
  return [...factsOf(expression), ["Sink", sink], ...factsOf(reply)];
}
