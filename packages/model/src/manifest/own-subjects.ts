import { natsSubjectOf } from "../destination.ts";
import type { DeliverySpec, Destination, FlowSpec, Manifest } from "../resource.ts";
import { type FieldPath, type Finding, finding } from "./finding.ts";
import { quote } from "./wording.ts";

type Address = readonly [path: FieldPath, uri: string | undefined];

function addressOf(destination: Destination | undefined, ...path: FieldPath): Address {
  return [[...path, "uri"], destination?.uri];
}

function sinkOf(
  holder: { readonly delivery?: DeliverySpec } | undefined,
  ...path: FieldPath
): Address {
  return addressOf(holder?.delivery?.deadLetterSink, ...path, "delivery", "deadLetterSink");
}

function sharedAddresses(spec: FlowSpec): Address[] {
  return [
    addressOf(spec.reply, "reply"),
    sinkOf(spec),
    sinkOf(spec.channelTemplate?.spec, "channelTemplate", "spec"),
  ];
}

/** Every place where a `uri` or `url` can be, with its path below `spec`. */
function addressesIn({ kind, spec }: Manifest): Address[] {
  switch (kind) {
    case "Endpoint":
      return [[["url"], spec.url]];
    case "Channel":
      return sharedAddresses(spec);
    case "Subscription":
      return [addressOf(spec.subscriber, "subscriber"), ...sharedAddresses(spec)];
    case "Sequence": {
      const own = spec.steps.flatMap((step, index) => [
        addressOf(step, "steps", index),
        sinkOf(step, "steps", index),
      ]);
      return [...own, ...sharedAddresses(spec)];
    }
    case "Parallel": {
      const own = spec.branches.flatMap((branch, index) => [
        addressOf(branch.filter, "branches", index, "filter"),
        addressOf(branch.subscriber, "branches", index, "subscriber"),
        addressOf(branch.reply, "branches", index, "reply"),
        sinkOf(branch, "branches", index),
      ]);
      return [...own, ...sharedAddresses(spec)];
    }
  }
}

/** A request to one of the mesh's subjects would pass by its hop count, or reach its actors. */
export function ownSubjectErrors(manifest: Manifest, prefix: string): Finding[] {
  const problem =
    `names a subject under the mesh's own prefix ${quote(prefix)}; ` +
    "use a ref to reach a Channel or a flow";
  return addressesIn(manifest)
    .filter(([, uri = ""]) => `${natsSubjectOf(uri) ?? ""}.`.startsWith(`${prefix}.`))
    .map(([path]) => finding(["spec", ...path], problem));
}
