import {
  addContentType,
  finishDraft,
  hasAttributeHeaders,
  readAttributeHeaders,
} from "../binary-mode/binary-mode.ts";
import { applyJsonNote, JSON_NOTE_HEADER } from "../binary-mode/json-note.ts";
import { natsHeaders } from "../binary-mode/nats-headers.ts";
import type { CloudEvent } from "../event/event.ts";
import { httpMode, JSON_EVENT_TYPE } from "../event/media-type.ts";
import { findHeader, type Message, NO_BODY } from "../event/message.ts";
import { invalid, type Reading, type Refusal } from "../event/reading.ts";
import { fromJson } from "../json/json-reader.ts";
import { type EventLimits, largestBodyBytes } from "../validation/limits.ts";
import { validate } from "../validation/validate.ts";
import { decodeContent } from "./content-encoding.ts";

const JSON_NOTE_NAME = JSON_NOTE_HEADER.toLowerCase();

/**
 * A CloudEvents content type means a JSON event, whatever other headers there are. Without one, a
 * `ce-specversion` header means binary mode. A message with neither is a JSON event too, since
 * that is how Knative's own JetStream channel publishes.
 */
export function fromNats(message: Message, limits: EventLimits): Reading {
  const { headers, body } = message;
  if (httpMode(findHeader(headers, "content-type")) === "structured") return fromJson(body, limits);
  if (findHeader(headers, "ce-specversion") !== undefined) return fromBinary(message, limits);

  const reading = fromJson(body, limits);
  if (reading.kind !== "invalid") return reading;
  const meantBinary =
    hasAttributeHeaders(headers) && httpMode(findHeader(headers, "content-type")) === "binary";
  return meantBinary ? invalid('binary mode needs the header "ce-specversion: 1.0"') : reading;
}

/** Decompresses a NATS producer's message, which reaches the stream without passing a gateway. */
export function decodeNats(
  message: Message,
  limits: EventLimits,
): { readonly kind: "decoded"; readonly message: Message } | Refusal {
  const isBinary = findHeader(message.headers, "ce-specversion") !== undefined;
  const contentType = findHeader(message.headers, "content-type");
  const limitBytes = largestBodyBytes(isBinary ? contentType : JSON_EVENT_TYPE, limits);
  const decoding = decodeContent(message, limitBytes);
  return decoding.kind === "unknownCoding" ? invalid(decoding.message) : decoding;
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
  return validate(event, limits);
}
