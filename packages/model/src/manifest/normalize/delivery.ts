import type { DeliverySpec } from "../../policy/spec.ts";
import type { WrittenDelivery } from "../schema/delivery.ts";
import { normalizeOptionalDestination } from "./destination.ts";
import { at, type Site, warn } from "./warnings.ts";

export function normalizeDelivery(
  written: WrittenDelivery | undefined,
  site: Site,
): DeliverySpec | undefined {
  if (written === undefined) return undefined;
  const deadLetterSink = normalizeOptionalDestination(
    written.deadLetterSink,
    at(site, "deadLetterSink"),
  );
  return { ...written, deadLetterSink };
}

/** For the `delivery` of a subscriber whose answers go nowhere. */
export function warnOfIdleOnNoReply(policy: DeliverySpec | undefined, site: Site): void {
  if ((policy?.onNoReply ?? "stop") === "stop") return;
  const problem = 'has no effect, since no step or "reply" comes after this subscriber';
  warn(at(site, "delivery", "onNoReply"), problem);
}
