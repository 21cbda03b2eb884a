/** Annotations that steer Knative. Here they are kept like any other, and change nothing. */

import { rulesOf } from "../kinds/manifest-table.ts";
import type { DeliverySpec } from "../policy/spec.ts";
import type { Manifest } from "../resource/resource.ts";
import { type Finding, finding } from "./diagnostics/finding.ts";

const IGNORED = "has no meaning in Millrace and is ignored";

const KAFKA_ORDER = "kafka.eventing.knative.dev/delivery.order";
const RABBITMQ_PARALLELISM = "rabbitmq.eventing.knative.dev/parallelism";

/** What to write in place of an annotation, unless the `delivery` already has it. */
function adviceOn(name: string, value: string, delivery: DeliverySpec): string | undefined {
  if (name === KAFKA_ORDER && value.toLowerCase() === "ordered" && !delivery.ordered) {
    return "to deliver events in order, set spec.delivery.ordered to true";
  }
  if (name === RABBITMQ_PARALLELISM && delivery.concurrency === undefined) {
    return "to limit the calls that run at once, set spec.delivery.concurrency";
  }
  return undefined;
}

export function annotationWarnings({ kind, metadata, spec }: Manifest): Finding[] {
  const delivery = ("delivery" in spec && spec.delivery) || {};
  return Object.entries(metadata.annotations ?? {}).flatMap(([name, value]) => {
    const path = ["metadata", "annotations", name];
    if (rulesOf(kind).ignoredAnnotations?.includes(name)) return [finding(path, IGNORED)];
    const advice = adviceOn(name, value, delivery);
    return advice === undefined ? [] : [finding(path, `${IGNORED}; ${advice}`)];
  });
}
