import type { DeadLetter } from "@millrace/api";
import { toJson } from "@millrace/events";
import { displayName, flowOfChildName } from "@millrace/model";
import { readLetter, type ShelvedLetter } from "@millrace/store";

export function presentLetter(shelved: ShelvedLetter): DeadLetter {
  const { subscription } = shelved;
  const { origin, reason, attempts, time, event } = readLetter(shelved.message);
  const attribute = (name: string): string => String(event.attributes.get(name) ?? "");
  const flow = flowOfChildName(subscription);
  return {
    id: String(shelved.id),
    namespace: subscription.namespace,
    subscription: subscription.name,
    flow: flow && displayName(flow),
    step: origin.step,
    reason,
    code: Number(attribute("knativeerrorcode")) || 0,
    attempts,
    time,
    destination: attribute("knativeerrordest"),
    response: Buffer.from(attribute("knativeerrordata"), "base64").toString(),
    takenBySink: shelved.shelf === "taken",
    eventJson: toJson(event),
  };
}
