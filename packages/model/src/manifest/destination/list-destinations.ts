/** Helpers with which a kind lists the destinations in its spec. */

import type { FlowSpec } from "../../flow/spec.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { FieldPath } from "../diagnostics/finding.ts";

export interface PlacedDestination {
  /** The path of the field, below `spec`. */
  readonly path: FieldPath;
  readonly destination: Destination;
}

export function placed(
  destination: Destination | undefined,
  ...path: FieldPath
): PlacedDestination[] {
  return destination === undefined ? [] : [{ path, destination }];
}

export function deadLetterSinkIn(
  holder: { readonly delivery?: DeliverySpec } | undefined,
  ...path: FieldPath
): PlacedDestination[] {
  return placed(holder?.delivery?.deadLetterSink, ...path, "delivery", "deadLetterSink");
}

/** The `reply`, and the dead-letter sinks in `delivery` and in `channelTemplate`. */
export function replyAndSinks(spec: FlowSpec): PlacedDestination[] {
  return [
    ...placed(spec.reply, "reply"),
    ...deadLetterSinkIn(spec),
    ...deadLetterSinkIn(spec.channelTemplate?.spec, "channelTemplate", "spec"),
  ];
}
