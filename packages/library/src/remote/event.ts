import { isUtf8 } from "node:buffer";
import { isUint8Array } from "node:util/types";
import {
  type AttributeValue,
  fromJson,
  isJsonType,
  isUtf8TextType,
  NO_LIMITS,
  type CloudEvent as WireEvent,
} from "@millrace/events";
import { newEvent } from "@millrace/operations/new-event";
import type { CloudEvent, NewEvent } from "../client-types.ts";
import { ArgumentError, MillraceError } from "../errors.ts";
import { parseJson, writeJson } from "./json.ts";

export function toWire(event: NewEvent): WireEvent {
  if (typeof event?.type !== "string")
    throw new ArgumentError("an event needs a type, as a string");
  const { data, dataBytes: _unparsed, ...given } = event;
  const usualType = isUint8Array(data) ? "application/octet-stream" : "application/json";
  const attributes = {
    source: "millrace/client",
    ...(data !== undefined && { datacontenttype: usualType }),
    ...Object.fromEntries(Object.entries(given).flatMap(attributeOf)),
  };
  const bytes = data === undefined ? undefined : encodeData(data, event.datacontenttype);
  return newEvent(attributes, bytes);
}

function attributeOf([name, value]: [string, unknown]): [string, AttributeValue][] {
  if (value === undefined || value === null) return [];
  if (name === "data_base64") throw new ArgumentError("give binary data as a Uint8Array in data");
  if (typeof value === "string" || typeof value === "boolean") return [[name, value]];
  if (typeof value === "number" && Number.isInteger(value)) return [[name, value]];
  throw new ArgumentError(`the attribute "${name}" must be a string, an integer or a boolean`);
}

export function encodeData(data: unknown, contentType = "application/json"): Buffer {
  if (isUint8Array(data)) return Buffer.from(data);
  if (typeof data === "string" && !isJsonType(contentType)) return Buffer.from(data);
  return Buffer.from(jsonOf(data, "the data"));
}

export function jsonOf(value: unknown, what: string, indent?: number): string {
  let cause = `it is a ${typeof value}`;
  try {
    const json = writeJson(value, indent);
    if (json !== undefined) return json;
  } catch (error) {
    cause = (error as Error).message;
  }
  throw new ArgumentError(`${what} cannot be written as JSON: ${cause}`);
}

export function fromWire({ attributes, data }: WireEvent): CloudEvent {
  const event = Object.fromEntries(attributes) as CloudEvent;
  if (data === undefined) return event;
  // A copy, since the original may be a view of a larger buffer.
  const bytes = new Uint8Array(data);
  const whole = { ...event, data: decodeData(bytes, event.datacontenttype) };
  return Object.defineProperty(whole, "dataBytes", { value: bytes });
}

export function fromJsonText(eventJson: string): CloudEvent {
  const reading = fromJson(Buffer.from(eventJson), NO_LIMITS);
  if (reading.kind === "event") return fromWire(reading.event);
  throw new MillraceError(`the gateway sent an event that cannot be read: ${reading.message}`);
}

export function decodeData(bytes: Uint8Array, contentType = "application/json"): unknown {
  if (!isUtf8(bytes)) return bytes;
  const text = Buffer.from(bytes).toString();
  if (!isJsonType(contentType)) return isUtf8TextType(contentType) ? text : bytes;
  try {
    return parseJson(text);
  } catch {
    return bytes;
  }
}
