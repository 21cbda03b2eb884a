import { admit } from "./admission.ts";
import {
  addContentType,
  finishDraft,
  hasAttributeHeaders,
  readAttributeHeaders,
} from "./binary-mode.ts";
import type { CloudEvent } from "./event.ts";
import { applyJsonNote, JSON_NOTE_HEADER } from "./json-note.ts";
import { fromJson } from "./json-reader.ts";
import type { EventLimits } from "./limits.ts";
import { httpMode } from "./media-type.ts";
import { findHeader, type Message, NO_BODY } from "./message.ts";
import { natsHeaders } from "./nats-headers.ts";
import { invalid, type Reading } from "./reading.ts";

const JSON_NOTE_NAME = JSON_NOTE_HEADER.toLowerCase();

/**
 * Binary mode if there is a `ce-specversion` header, and otherwise a JSON event, whether or not it
 * has a content type: Knative's own JetStream channel publishes without one.
 */
export function fromNats(message: Message, limits: EventLimits): Reading {
  const { headers, body } = message;
  if (findHeader(headers, "ce-specversion") !== undefined) return fromBinary(message, limits);

  const reading = fromJson(body, limits);
  if (reading.kind !== "invalid") return reading;
  const meantBinary =
    hasAttributeHeaders(headers) && httpMode(findHeader(headers, "content-type")) === "binary";
  return meantBinary ? invalid('binary mode needs the header "ce-specversion: 1.0"') : reading;
}

/** Always binary mode, so that the payload is the data itself. */
export function toNats(event: CloudEvent): Message {
  return { headers: natsHeaders(event), body: event.data ?? NO_BODY };
}

function fromBinary({ headers, body }: Message, limits: EventLimits): Reading {
  const draft = readAttributeHeaders(headers, "nats");
  if (draft.kind !== "draft") return draft;
  if (!draft.attributes.has("datacontenttype")) {
    addContentType(draft, findHeader(headers, "content-type"));
  }
  const note = findHeader(headers, JSON_NOTE_NAME);
  const event = note === undefined ? finishDraft(draft, body) : applyJsonNote(note, draft, body);
  return admit(event, limits);
}
