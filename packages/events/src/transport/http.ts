import {
  addContentType,
  finishDraft,
  hasAttributeHeaders,
  readAttributeHeaders,
} from "../binary-mode/binary-mode.ts";
import { headerNameOf } from "../binary-mode/header-name.ts";
import { headerValue, toHttpBytes } from "../binary-mode/header-value.ts";
import { hasImpliedType, IMPLIED_TYPE } from "../event/data-form.ts";
import { type CloudEvent, dataContentType } from "../event/event.ts";
import { httpMode, isSameMediaType, JSON_EVENT_TYPE } from "../event/media-type.ts";
import {
  findHeader,
  type Header,
  type HeaderList,
  type Message,
  NO_BODY,
} from "../event/message.ts";
import { invalid, quote, type Reading } from "../event/reading.ts";
import { fromJson } from "../json/json-reader.ts";
import { toJson } from "../json/json-writer.ts";
import type { EventLimits } from "../validation/limits.ts";
import { validate } from "../validation/validate.ts";

/** Whether a message is meant as an event. This tells a broken reply from an ordinary response. */
export function claimsToBeEvent(headers: HeaderList): boolean {
  return (
    httpMode(findHeader(headers, "content-type")) !== "binary" ||
    findHeader(headers, "ce-specversion") !== undefined
  );
}

/** Reads one event, in binary or structured mode. */
export function fromHttp(message: Message, limits: EventLimits): Reading {
  const contentType = findHeader(message.headers, "content-type");
  switch (httpMode(contentType)) {
    case "binary":
      return fromBinary(message, contentType, limits);
    case "structured":
      return fromJson(message.body, limits);
    case "batch":
      return invalid(`a batch is not accepted here; send one event as ${JSON_EVENT_TYPE}`);
  }
}

/**
 * Encodes an event for HTTP. If its data has a CloudEvents content type, it is sent as JSON
 * whatever `format` says, because in binary mode the receiver would take the data for the event.
 */
export function toHttp(event: CloudEvent, format: "binary" | "json"): Message {
  const contentType = hasImpliedType(event) ? IMPLIED_TYPE : dataContentType(event.attributes);
  if (format === "json" || httpMode(contentType) !== "binary") {
    return { headers: [["content-type", JSON_EVENT_TYPE]], body: Buffer.from(toJson(event)) };
  }

  const headers: Header[] = [];
  for (const [name, value] of event.attributes) {
    if (name === "datacontenttype") continue;
    headers.push([headerNameOf(name), toHttpBytes(headerValue(event, name, value))]);
  }
  if (contentType !== undefined) headers.push(["content-type", contentType]);
  return { headers, body: event.data ?? NO_BODY };
}

function fromBinary(
  { headers, body }: Message,
  contentType: string | undefined,
  limits: EventLimits,
): Reading {
  if (!hasAttributeHeaders(headers)) {
    return invalid(
      "this is not a CloudEvent; set the headers ce-specversion, ce-id, ce-source and ce-type, " +
        `or send a JSON event as ${JSON_EVENT_TYPE}`,
    );
  }
  const draft = readAttributeHeaders(headers, "http");
  if (draft.kind !== "draft") return draft;
  // The specification forbids this header, but several SDKs send it beside Content-Type.
  const declared = draft.attributes.get("datacontenttype");
  if (declared !== undefined && contentType) {
    if (!isSameMediaType(String(declared), contentType)) {
      return invalid(
        `ce-datacontenttype is ${quote(String(declared))}, but Content-Type is ` +
          `${quote(contentType)}; use Content-Type alone`,
      );
    }
    draft.spellings?.delete("datacontenttype");
  }
  addContentType(draft, contentType);
  return validate(finishDraft(draft, body), limits);
}
