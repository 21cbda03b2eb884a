import { decodeHeaderValue } from "../binary-mode/header-value.ts";
import { asBuffer, bomLength } from "../event/bytes.ts";
import type { CloudEvent } from "../event/event.ts";
import { findHeader, type Message } from "../event/message.ts";
import { isJson, kindAt, scanArray, scanObject, type Span } from "../json/json-scanner.ts";

/** `FIELD=VALUE`. The field is an attribute, `data`, or `data.PATH` for a value inside JSON. */
export interface FieldTest {
  readonly field: string;
  readonly value: string;
}

export interface Where {
  matches(event: CloudEvent): boolean;
  /**
   * Whether a NATS message's event certainly does not match. This is far quicker than decoding it.
   */
  rulesOut(message: Message): boolean;
}

type DataTest = (data: Uint8Array) => boolean;

const DATA_PATH = /^data(?:\.|(?=\[\d+\]))(?<path>.+)$/s;
const ATTRIBUTE = /^[a-z0-9]+$/i;
const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:e([+-]?\d+))?$/i;

/** Whether `text` names a value inside JSON data, as `data.order.id` does. */
export function isDataPath(text: string): boolean {
  return DATA_PATH.test(text);
}

export function isField(text: string): boolean {
  return ATTRIBUTE.test(text) || DATA_PATH.test(text);
}

/** Suggests the field that was most likely meant by `text`, which is not a valid field. */
export function fieldMeantBy(text: string): string | undefined {
  if (text.toLowerCase() === "content-type") return "datacontenttype";
  const attribute = /^ce[-_](?<name>[a-z0-9]+)$/i.exec(text)?.groups?.name;
  if (attribute !== undefined) return attribute.toLowerCase();
  return /^[\w-]+(?:\.[\w-]+)*$/.test(text) ? `data.${text.replace(/^data\./i, "")}` : undefined;
}

/** Compiles `FIELD=VALUE` tests. An event matches if it passes all of them. */
export function where(tests: readonly FieldTest[]): Where {
  const isOfData = ({ field }: FieldTest): boolean => field === "data" || DATA_PATH.test(field);
  const ofData = tests.filter(isOfData).map(dataTest);
  const ofAttributes = tests
    .filter((test) => !isOfData(test))
    .map(({ field, value }) => ({ name: field.toLowerCase(), value }));
  // `datacontenttype` cannot rule a message out, since it may come as `Content-Type` instead.
  const ofHeaders = ofAttributes
    .filter(({ name }) => name !== "datacontenttype")
    .map(({ name, value }) => ({ header: `ce-${name}`, value }));

  return {
    matches: ({ attributes, data }) =>
      ofAttributes.every(({ name, value }) => attributes.get(name)?.toString() === value) &&
      ofData.every((passes) => data !== undefined && passes(data)),
    rulesOut({ headers, body }) {
      if (findHeader(headers, "ce-specversion") === undefined) return false;
      const differs = ofHeaders.some(({ header, value }) => {
        const spelling = findHeader(headers, header);
        return spelling === undefined || decodeHeaderValue(spelling) !== value;
      });
      return differs || !ofData.every((passes) => passes(body));
    },
  };
}

/**
 * Spells a test in one way, for an index. If an event passes a test, then {@link valuesOf} gives a
 * value whose test has the same spelling.
 */
export function normalTest({ field, value }: FieldTest): FieldTest {
  const path = dataPathOf(field);
  return {
    field: path === undefined ? field.toLowerCase() : `data.${dottedPath(path)}`,
    value: exactNumber(value) ?? value,
  };
}

/** The values of an attribute or a path, as text. Keys with dots can give a path several. */
export function valuesOf({ attributes, data }: CloudEvent, field: string): string[] {
  const path = dataPathOf(field);
  if (path === undefined) return attributes.has(field) ? [String(attributes.get(field))] : [];

  const values: string[] = [];
  const collect = (json: Buffer): false => {
    const text = scalarText(json);
    if (text !== undefined) values.push(text);
    return false;
  };
  if (data) holdsAt(jsonOf(data), dottedPath(path), collect);
  return values;
}

/** History asks this of each event's attributes, which are spared the regular expression. */
function dataPathOf(field: string): string | undefined {
  return field.startsWith("data") ? DATA_PATH.exec(field)?.groups?.path : undefined;
}

function dottedPath(path: string): string {
  return path.replace(/^\[(\d+)\]/, "$1").replace(/\[(\d+)\]/g, ".$1");
}

/** Data is tried as JSON whatever its content type says, since nothing has checked that type. */
function jsonOf(data: Uint8Array): Buffer {
  return asBuffer(data.subarray(bomLength(data)));
}

function dataTest({ field, value }: FieldTest): DataTest {
  const path = dataPathOf(field);
  const isWanted = scalarTest(value);
  if (path === undefined) {
    const bytes = Buffer.from(value);
    return (data) => bytes.equals(data) || (isJson(data) && isWanted(asBuffer(data)));
  }
  const dotted = dottedPath(path);
  return (data) => holdsAt(jsonOf(data), dotted, isWanted);
}

/**
 * Whether `json` has a wanted value at `path`. The path is not split at its dots beforehand,
 * because a key may contain dots.
 */
function holdsAt(json: Buffer, path: string, isWanted: (json: Buffer) => boolean): boolean {
  const onPath = new Map<string, Span>();
  const visit = (key: string, value: Span): void => {
    if (path === key || path.startsWith(`${key}.`)) onPath.set(key, value);
  };
  let index = 0;
  const isValid =
    kindAt(json, 0) === "array"
      ? scanArray(json, (element) => visit(String(index++), element))
      : scanObject(json, ({ key, value }) =>
          visit(stringOf(json.toString("utf8", key.start, key.end)), value),
        );
  if (!isValid) return false;

  for (const [key, { start, end }] of onPath) {
    const inner = json.subarray(start, end);
    const rest = path.slice(key.length + 1);
    if (key === path ? isWanted(inner) : holdsAt(inner, rest, isWanted)) return true;
  }
  return false;
}

/**
 * Makes a test for one valid JSON value. A command line has no types, so `7` matches both the
 * number and the string.
 */
function scalarTest(value: string): (json: Buffer) => boolean {
  const number = exactNumber(value);
  return (json) => {
    const text = scalarText(json);
    if (kindAt(json, 0) !== "number") return text === value;
    return number !== undefined && exactNumber(text ?? "") === number;
  };
}

/** Undefined for an object or an array. */
function scalarText(json: Buffer): string | undefined {
  const kind = kindAt(json, 0);
  if (kind === "object" || kind === "array") return undefined;
  const text = json.toString().trim();
  return kind === "string" ? stringOf(text) : text;
}

function stringOf(quoted: string): string {
  return quoted.includes("\\") ? String(JSON.parse(quoted)) : quoted.slice(1, -1);
}

/** Normalizes a number by its digits, so `1.0` equals `1`. A double would confuse long ids. */
function exactNumber(text: string): string | undefined {
  const match = NUMBER.exec(text);
  if (match === null) return undefined;
  const [, sign, whole = "", fraction = "", exponent = "0"] = match;
  const digits = (whole + fraction).replace(/^0+/, "");
  let length = digits.length;
  while (digits[length - 1] === "0") length--;
  if (length === 0) return "0";
  const magnitude = Number(exponent) - fraction.length + digits.length;
  return `${sign}0.${digits.slice(0, length)}e${magnitude}`;
}
