import { checkAttributes } from "../event/attributes.ts";
import type { CloudEvent } from "../event/event.ts";
import { checkSize, type EventLimits } from "./limits.ts";
import type { Reading } from "../event/reading.ts";

/** Every reader ends here, so that they all accept the same events. */
export function validate(event: CloudEvent, limits: EventLimits): Reading {
  return checkAttributes(event.attributes) ?? checkSize(event, limits) ?? { kind: "event", event };
}
