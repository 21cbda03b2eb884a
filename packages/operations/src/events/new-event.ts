import {
  type AttributeValue,
  type CloudEvent,
  createEvent,
  fromJson,
  NO_LIMITS,
  toJson,
} from "@millrace/events";
import { CloudEvent as SdkEvent } from "cloudevents";
import { UsageError } from "../user-error.ts";

/**
 * Makes an event with a new id and time. The SDK only generates those two. It is not given the
 * user's attributes or data, because it would alter them.
 */
export function newEvent(
  attributes: Readonly<Record<string, AttributeValue>>,
  data: Uint8Array | undefined,
): CloudEvent {
  const { specversion, id, time = "" } = new SdkEvent({ type: "blank", source: "millrace" });
  const { source = "", type = "" } = attributes;
  const event = createEvent({ specversion, id, source, type, time, ...attributes }, data);
  const reading = fromJson(Buffer.from(toJson(event)), NO_LIMITS);
  if (reading.kind !== "event") throw new UsageError(reading.message);
  return event;
}
