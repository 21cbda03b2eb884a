/*
 * The NATS header `Millrace-Json` says what an event's JSON format said and binary mode cannot. It
 * is written only when there is something to say:
 *
 *     Millrace-Json: data=implied; typed=attempt,urgent
 *
 * - `typed` lists the extensions that are booleans or integers rather than strings.
 * - `data` is `json`, `text` or `base64`, the form that the data had, or `implied` for JSON data
 *   whose `ce-datacontenttype` is ours and no attribute of the event. With `data`, an empty payload
 *   is empty data; without, it is no data.
 *
 * Streams store this header, so these meanings must never change. Anyone can publish one, so
 * whatever is unknown or does not fit the event is ignored.
 */

import { isExtension, parseInteger } from "../event/attributes.ts";
import { eventWithData, hasImpliedType, IMPLIED_TYPE, usualForm } from "../event/data-form.ts";
import {
  type AttributeValue,
  type CloudEvent,
  dataContentType,
  type DataForm,
} from "../event/event.ts";
import { type Draft, finishDraft } from "./binary-mode.ts";

export const JSON_NOTE_HEADER = "Millrace-Json";

export function writeJsonNote(event: CloudEvent): string | undefined {
  const fields: string[] = [];
  const data = dataField(event);
  if (data !== undefined) fields.push(`data=${data}`);

  const typed: string[] = [];
  for (const [name, value] of event.attributes) {
    if (typeof value !== "string") typed.push(name);
  }
  if (typed.length > 0) fields.push(`typed=${typed.join(",")}`);

  return fields.length > 0 ? fields.join("; ") : undefined;
}

/** Builds the event from `draft`, restoring what the `Millrace-Json` header in `note` records. */
export function applyJsonNote(note: string, draft: Draft, body: Uint8Array): CloudEvent {
  const { attributes, spellings } = draft;
  const fields = note.split(";").map((field) => field.trim());
  for (const name of findField(fields, "typed=")?.split(",") ?? []) {
    restoreType(attributes, name);
  }

  const data = findField(fields, "data=");
  const contentType = dataContentType(attributes);
  if (data === "implied" && contentType === IMPLIED_TYPE && body.length > 0) {
    attributes.delete("datacontenttype");
    spellings?.delete("datacontenttype");
    return { attributes, data: body, spellings, dataForm: "json" };
  }
  if (data === "base64" || (contentType !== undefined && (data === "json" || data === "text"))) {
    return { ...eventWithData(attributes, body, data), spellings };
  }
  return finishDraft(draft, body);
}

function dataField(event: CloudEvent): DataForm | "implied" | undefined {
  if (event.data === undefined) return undefined;
  if (hasImpliedType(event)) return "implied";
  if (event.data.length > 0) return event.dataForm;
  return event.dataForm ?? usualForm(dataContentType(event.attributes), event.data);
}

function findField(fields: readonly string[], prefix: string): string | undefined {
  return fields.find((field) => field.startsWith(prefix))?.slice(prefix.length);
}

function restoreType(attributes: Map<string, AttributeValue>, name: string): void {
  const text = attributes.get(name);
  // The length check keeps a note that repeats the name of a long value from taking quadratic time.
  if (typeof text !== "string" || text.length > "-2147483648".length || !isExtension(name)) return;
  const value = text === "true" || text === "false" ? text === "true" : parseInteger(text);
  if (value !== undefined && String(value) === text) attributes.set(name, value);
}
