/** Questions about everything that a manifest sends events to. */

import { CLUSTER_HOST, isMeshKind, natsSubjectOf } from "../../policy/destination.ts";
import type {
  DeliverySpec,
  Destination,
  FlowSpec,
  Manifest,
  Reference,
  ResourceName,
} from "../../resource/resource.ts";
import { type FieldPath, type Finding, finding } from "../diagnostics/finding.ts";
import { quote } from "../diagnostics/wording.ts";

interface Placed {
  /** Below `spec`. */
  readonly path: FieldPath;
  readonly destination: Destination;
}

function at(destination: Destination | undefined, ...path: FieldPath): Placed[] {
  return destination === undefined ? [] : [{ path, destination }];
}

function sinkOf(
  holder: { readonly delivery?: DeliverySpec } | undefined,
  ...path: FieldPath
): Placed[] {
  return at(holder?.delivery?.deadLetterSink, ...path, "delivery", "deadLetterSink");
}

function replyAndSinks(spec: FlowSpec): Placed[] {
  return [
    ...at(spec.reply, "reply"),
    ...sinkOf(spec),
    ...sinkOf(spec.channelTemplate?.spec, "channelTemplate", "spec"),
  ];
}

function destinationsIn({ kind, spec }: Manifest): Placed[] {
  switch (kind) {
    case "Endpoint":
      return [];
    case "PingSource":
      return at(spec.sink, "sink");
    case "Channel":
    case "Broker":
      return replyAndSinks(spec);
    case "Subscription":
    case "Trigger":
      return [...at(spec.subscriber, "subscriber"), ...replyAndSinks(spec)];
    case "Sequence": {
      const own = spec.steps.flatMap((step, index) => [
        ...at(step, "steps", index),
        ...sinkOf(step, "steps", index),
      ]);
      return [...own, ...replyAndSinks(spec)];
    }
    case "Parallel": {
      const own = spec.branches.flatMap((branch, index) => [
        ...at(branch.filter, "branches", index, "filter"),
        ...at(branch.subscriber, "branches", index, "subscriber"),
        ...at(branch.reply, "branches", index, "reply"),
        ...sinkOf(branch, "branches", index),
      ]);
      return [...own, ...replyAndSinks(spec)];
    }
  }
}

/** A request to one of the mesh's subjects would escape the hop count, or reach an actor. */
export function ownSubjectErrors(manifest: Manifest, prefix: string): Finding[] {
  const addresses =
    manifest.kind === "Endpoint"
      ? [{ path: ["url"], uri: manifest.spec.url }]
      : destinationsIn(manifest).map(({ path, destination: { uri } }) => ({
          path: [...path, "uri"],
          uri,
        }));
  const problem =
    `names a subject under the mesh's own prefix ${quote(prefix)}; ` +
    "use a ref to reach a Channel, a Broker or a flow";
  return addresses
    .filter(({ uri = "" }) => natsSubjectOf(uri)?.split(".")[0] === prefix)
    .map(({ path }) => finding(["spec", ...path], problem));
}

/** The service that a destination names, for an Endpoint to say where it is. */
export function serviceOf({ ref, uri = "" }: Destination): Reference | undefined {
  if (ref !== undefined) return isMeshKind(ref.kind) ? undefined : ref;
  if (natsSubjectOf(uri) !== undefined) return undefined;
  const { name, namespace } = CLUSTER_HOST.exec(new URL(uri).hostname)?.groups ?? {};
  return name === undefined ? undefined : { name, namespace };
}

/** Those that its destinations are looked up in, whether they exist or not. */
export function endpointsUsedBy(manifest: Manifest): ResourceName<"Endpoint">[] {
  return destinationsIn(manifest)
    .flatMap(({ destination }) => serviceOf(destination) ?? [])
    .map(({ name, namespace = manifest.metadata.namespace }) => ({
      kind: "Endpoint",
      namespace,
      name,
    }));
}
