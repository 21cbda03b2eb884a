import type { DeadLetter, LetterStub, Place } from "@millrace/api";
import { toJson } from "@millrace/events";
import { readLetter, readPostmark, type ShelvedLetter } from "@millrace/store";
import { placeOf } from "../inspect/readers.ts";

export function presentLetter(shelved: ShelvedLetter): DeadLetter {
  const { origin, reason, code, attempts, time, event } = readLetter(shelved.message);
  const attribute = (name: string): string => String(event.attributes.get(name) ?? "");
  return {
    id: String(shelved.id),
    ...placeOf(shelved.subscription, origin.step),
    reason,
    code,
    attempts,
    time,
    destination: attribute("knativeerrordest"),
    response: Buffer.from(attribute("knativeerrordata"), "base64").toString(),
    takenBySink: shelved.shelf === "taken",
    eventJson: toJson(event),
  };
}

export function placeOfLetter({ subscription, message }: ShelvedLetter): Place {
  return placeOf(subscription, readPostmark(message.headers).origin.step);
}

export function stubOf({ id, message }: ShelvedLetter): LetterStub {
  const { reason, code } = readPostmark(message.headers);
  return { id: String(id), reason, code };
}
