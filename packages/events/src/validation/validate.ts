import { checkAttributes } from "../event/attributes.ts";
import type { CloudEvent } from "../event/event.ts";
import type { Reading } from "../event/reading.ts";
import { checkSize, type EventLimits } from "./limits.ts";

/**
 * Checks an event's attributes and size. Every decoder ends here, so all accept the same events.
 */
export function validate(event: CloudEvent, limits: EventLimits): Reading {
  return checkAttributes(event.attributes) ?? checkSize(event, limits) ?? { kind: "event", event };
}
