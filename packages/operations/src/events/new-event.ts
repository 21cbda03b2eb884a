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

/** The SDK gives it an id and a time. It sees nothing of the user's, which it would alter. */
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
