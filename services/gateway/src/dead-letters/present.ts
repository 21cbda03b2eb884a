import type { DeadLetter, LetterStub, Place } from "@millrace/api";
import { toJson } from "@millrace/events";
import {
  readFailureInfo,
  readLetter,
  requestOfLetter,
  runOfLetter,
  type StoredLetter,
} from "@millrace/store";
import { placeOf } from "../resources/read/readers.ts";

export function presentLetter(letter: StoredLetter): DeadLetter {
  const { origin, reason, code, attempts, time, call, undo, event } = readLetter(letter.message);
  const attribute = (name: string): string => String(event.attributes.get(name) ?? "");
  return {
    id: String(letter.id),
    ...placeOf(letter.subscription, origin.step),
    reason,
    code,
    attempts,
    time,
    destination: attribute("knativeerrordest"),
    response: Buffer.from(attribute("knativeerrordata"), "base64").toString(),
    request: requestOfLetter(letter.message.headers),
    run: runOfLetter(letter.message.headers),
    call,
    undo,
    takenBySink: letter.letterStream === "taken",
    eventJson: toJson(event),
  };
}

export function placeOfLetter({ subscription, message }: StoredLetter): Place {
  return placeOf(subscription, readFailureInfo(message.headers).origin.step);
}

export function stubOf({ id, message }: StoredLetter): LetterStub {
  const { reason, code, undo } = readFailureInfo(message.headers);
  return { id: String(id), reason, code, undo };
}
