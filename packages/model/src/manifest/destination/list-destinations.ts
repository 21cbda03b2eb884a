/** Helpers with which a kind lists the destinations in its spec. */

import type { FlowSpec } from "../../flow/spec.ts";
import type { CallSpec } from "../../policy/call.ts";
import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { FieldPath } from "../diagnostics/finding.ts";

export interface PlacedDestination {
  /** The path of the field, below `spec`. */
  readonly path: FieldPath;
  readonly destination: Destination;
  /** A sink's answer goes nowhere, and a `request` needs HTTP. Unset for any other call. */
  readonly use?: "sink" | "request";
}

export function placed(
  destination: Destination | undefined,
  ...path: FieldPath
): PlacedDestination[] {
  return destination === undefined ? [] : [{ path, destination }];
}

export function placedSink(
  destination: Destination | undefined,
  ...path: FieldPath
): PlacedDestination[] {
  return destination === undefined ? [] : [{ path, destination, use: "sink" }];
}

/** The `subscriber` of a Subscription, a Trigger or a branch. */
export function subscriberIn(
  { subscriber, request }: CallSpec & { readonly subscriber: Destination },
  ...path: FieldPath
): PlacedDestination[] {
  return [{ path: [...path, "subscriber"], destination: subscriber, use: request && "request" }];
}

export function deadLetterSinkIn(
  holder: { readonly delivery?: DeliverySpec } | undefined,
  ...path: FieldPath
): PlacedDestination[] {
  return placedSink(holder?.delivery?.deadLetterSink, ...path, "delivery", "deadLetterSink");
}

/** The `reply`, and the dead-letter sinks in `delivery` and in `channelTemplate`. */
export function replyAndSinks(spec: FlowSpec): PlacedDestination[] {
  return [
    ...placedSink(spec.reply, "reply"),
    ...deadLetterSinkIn(spec),
    ...deadLetterSinkIn(spec.channelTemplate?.spec, "channelTemplate", "spec"),
  ];
}
