import { isUtf8 } from "node:buffer";
import { checkName, parseInteger } from "../event/attributes.ts";
import { asBuffer, bomLength, decodeBase64 } from "../event/bytes.ts";
import { eventWithData } from "../event/data-form.ts";
import { type AttributeValue, type CloudEvent, dataContentType } from "../event/event.ts";
import { isJsonType } from "../event/media-type.ts";
import { type BatchReading, invalid, quote, type Reading, type Refusal } from "../event/reading.ts";
import { batchTooLong, type EventLimits } from "../validation/limits.ts";
import { validate } from "../validation/validate.ts";
import { kindAt, scanArray, scanObject, type Span } from "./json-scanner.ts";

/** The top level of a JSON event, with its data still in the source. */
interface Envelope {
  readonly attributes: Map<string, AttributeValue>;
  data?: Span;
  base64?: Span;
}

const UNPAIRED_SURROGATE = /\p{Surrogate}/u;

/**
 * Reads one event in the JSON format. If a key is repeated, the last wins, as in most JSON parsers.
 */
export function fromJson(body: Uint8Array, limits: EventLimits): Reading {
  if (!isUtf8(body)) return invalid("a JSON event must be encoded in UTF-8");
  return readEvent(withoutBom(body), limits);
}

/** Reads a JSON array of events. If one event is invalid, the whole batch is refused. */
export function fromJsonBatch(body: Uint8Array, limits: EventLimits): BatchReading {
  if (!isUtf8(body)) return invalid("a batch must be encoded in UTF-8");
  const source = withoutBom(body);
  const events: CloudEvent[] = [];
  let refusal: Refusal | undefined;

  function add({ start, end }: Span): Refusal | undefined {
    if (events.length >= limits.batchEvents) return batchTooLong(limits);
    const reading = readEvent(source.subarray(start, end), limits);
    if (reading.kind !== "event") {
      const position = events.length + 1;
      return { kind: reading.kind, message: `event ${position} of the batch: ${reading.message}` };
    }
    events.push(reading.event);
    return undefined;
  }

  const isArray = scanArray(source, (element) => {
    refusal ??= add(element);
  });
  if (refusal !== undefined) return refusal;
  if (isArray) return { kind: "events", events };
  const place = events.length > 0 ? `; the syntax breaks after event ${events.length}` : "";
  return invalid(`a batch must be one valid JSON array of events${place}`);
}

function readEvent(source: Buffer, limits: EventLimits): Reading {
  const envelope: Envelope = { attributes: new Map() };
  let refusal: Refusal | undefined;
  const isObject = scanObject(source, ({ key, value }) => {
    if (refusal !== undefined) return;
    const name = readString(source, key);
    if (name === "data") envelope.data = value;
    else if (name === "data_base64") envelope.base64 = value;
    else refusal = checkName(name) ?? setAttribute(envelope, name.toLowerCase(), source, value);
  });
  if (!isObject) {
    const start = quote(source.toString("utf8", 0, 256));
    return invalid(`a JSON event must be one valid JSON object, not ${start}`);
  }
  const reading = refusal ?? attachData(envelope, source);
  return reading.kind === "event" ? validate(reading.event, limits) : reading;
}

function setAttribute(
  { attributes }: Envelope,
  name: string,
  source: Buffer,
  span: Span,
): Refusal | undefined {
  if (kindAt(source, span.start) === "null") {
    attributes.delete(name);
    return undefined;
  }
  const value = readAttributeValue(source, span);
  if (value === undefined) {
    return invalid(
      `attribute ${quote(name)} must be a string, a boolean or a 32-bit integer; ` +
        `send ${quote(sourceText(source, span))} as a string`,
    );
  }
  attributes.set(name, value);
  return undefined;
}

function readAttributeValue(source: Buffer, span: Span): AttributeValue | undefined {
  switch (kindAt(source, span.start)) {
    case "string":
      return readString(source, span);
    case "boolean":
      return sourceText(source, span) === "true";
    case "number":
      return parseInteger(sourceText(source, span));
    default:
      return undefined;
  }
}

function attachData({ attributes, data, base64 }: Envelope, source: Buffer): Reading {
  const dataKind = data && kindAt(source, data.start);
  if (base64 !== undefined && kindAt(source, base64.start) !== "null") {
    // Serializers of fixed structs write both fields, with null in the unused one.
    if (data !== undefined && dataKind !== "null") {
      return invalid('an event cannot have both "data" and "data_base64"; remove one');
    }
    return attachBase64(attributes, source, base64);
  }

  const contentType = dataContentType(attributes);
  const holdsJson = contentType === undefined || isJsonType(contentType);
  if (data === undefined || (dataKind === "null" && !holdsJson)) {
    return { kind: "event", event: { attributes, data: undefined } };
  }
  if (dataKind === "string" && !holdsJson) return attachText(attributes, readString(source, data));
  const bytes = source.subarray(data.start, data.end);
  return { kind: "event", event: eventWithData(attributes, bytes, "json") };
}

function attachBase64(attributes: Envelope["attributes"], source: Buffer, span: Span): Reading {
  const isString = kindAt(source, span.start) === "string";
  const text = isString ? readString(source, span) : sourceText(source, span);
  const bytes = isString ? decodeBase64(text) : undefined;
  if (bytes === undefined) {
    return invalid(`"data_base64" must be a string in standard base64, not ${quote(text)}`);
  }
  return { kind: "event", event: eventWithData(attributes, bytes, "base64") };
}

function attachText(attributes: Envelope["attributes"], text: string): Reading {
  if (UNPAIRED_SURROGATE.test(text)) {
    return invalid('"data" has an unpaired surrogate, which UTF-8 cannot hold; use "data_base64"');
  }
  return { kind: "event", event: eventWithData(attributes, Buffer.from(text), "text") };
}

function withoutBom(body: Uint8Array): Buffer {
  const skipped = bomLength(body);
  return asBuffer(skipped > 0 ? body.subarray(skipped) : body);
}

/** The scanner has checked the syntax, so parsing cannot throw. */
function readString(source: Buffer, { start, end }: Span): string {
  const inside = source.toString("utf8", start + 1, end - 1);
  return inside.includes("\\") ? String(JSON.parse(`"${inside}"`)) : inside;
}

function sourceText(source: Buffer, { start, end }: Span): string {
  return source.toString("utf8", start, end);
}
