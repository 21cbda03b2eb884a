/** Reads an event's data, or a response's body, as a JSON value, and edits data that is an object. */

import { isUtf8 } from "node:buffer";
import { asBuffer, bomLength } from "../event/bytes.ts";
import { type CloudEvent, dataContentType } from "../event/event.ts";
import { charsetOf, isJsonType, isTextType } from "../event/media-type.ts";
import { isJson, type Member, scanArray, scanObject } from "./json-scanner.ts";

export type JsonReading =
  | { readonly kind: "json"; readonly json: string }
  /** `problem` completes a sentence whose subject is the data. */
  | { readonly kind: "unreadable"; readonly problem: string };

/** JSON is given as it came, and other text as a string. With no type, the bytes decide. */
export function readAsJson(bytes: Uint8Array, contentType: string | undefined): JsonReading {
  const mayBeJson = contentType === undefined || isJsonType(contentType);
  const content = asBuffer(bytes).subarray(bomLength(bytes));
  if (mayBeJson && isUtf8(content) && isJson(content)) {
    return { kind: "json", json: content.toString().trim() };
  }
  if (!mayBeJson && !isTextType(contentType)) {
    return { kind: "unreadable", problem: `is binary (${contentType})` };
  }
  const charset = charsetOf(contentType ?? "") ?? "utf-8";
  try {
    const text = new TextDecoder(charset, { fatal: true }).decode(bytes);
    return { kind: "json", json: JSON.stringify(text) };
  } catch {
    return { kind: "unreadable", problem: `is binary, or is not text in the charset ${charset}` };
  }
}

/** The JSON of a nested member as it was written, so that a long number has all its digits. */
export function jsonAt(bytes: Uint8Array, path: readonly string[]): string | undefined {
  let source: Buffer | undefined = asBuffer(bytes).subarray(bomLength(bytes));
  for (const name of path) source &&= memberNamed(source, name);
  return source?.toString();
}

/** The JSON of each item of a list, as it was written. Undefined if `json` is no list. */
export function itemsOf(json: string): string[] | undefined {
  const source = Buffer.from(json);
  const items: string[] = [];
  const isList = scanArray(source, ({ start, end }) =>
    items.push(source.toString("utf8", start, end)),
  );
  return isList ? items : undefined;
}

/** Of a name that is repeated, this takes the last, as `JSON.parse` does. */
function memberNamed(source: Buffer, name: string): Buffer | undefined {
  let found: Buffer | undefined;
  const isObject = scanObject(source, ({ key, value }) => {
    const isNamed = JSON.parse(source.toString("utf8", key.start, key.end)) === name;
    if (isNamed) found = source.subarray(value.start, value.end);
  });
  return isObject ? found : undefined;
}

/** Gives the data with each member set to its JSON, and every other byte as it was. */
export type SetMembers = (members: readonly (readonly [name: string, json: string])[]) => Buffer;

/** Undefined unless the event's data is a JSON object. */
export function dataEditor({ attributes, data }: CloudEvent): SetMembers | undefined {
  const contentType = dataContentType(attributes);
  if (data === undefined || (contentType !== undefined && !isJsonType(contentType))) {
    return undefined;
  }
  const bom = data.subarray(0, bomLength(data));
  const source = asBuffer(data).subarray(bom.length);
  const existing: Member[] = [];
  if (!isUtf8(source) || !scanObject(source, (member) => existing.push(member))) return undefined;
  return (members) => Buffer.concat([bom, ...withMembers(source, existing, new Map(members))]);
}

function withMembers(
  source: Buffer,
  existing: readonly Member[],
  members: ReadonlyMap<string, string>,
): Buffer[] {
  const pieces: Buffer[] = [];
  const added = new Map(members);
  let copiedUpTo = 0;
  // A name that is repeated is replaced in each place, since readers differ in which one they take.
  for (const { key, value } of existing) {
    const name: string = JSON.parse(source.toString("utf8", key.start, key.end));
    const json = members.get(name);
    if (json === undefined) continue;
    pieces.push(source.subarray(copiedUpTo, value.start), Buffer.from(json));
    copiedUpTo = value.end;
    added.delete(name);
  }
  const end = existing.at(-1)?.value.end ?? source.indexOf("{") + 1;
  const additions = [...added].map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",");
  const comma = existing.length > 0 && added.size > 0 ? "," : "";
  pieces.push(source.subarray(copiedUpTo, end), Buffer.from(comma + additions));
  return [...pieces, source.subarray(end)];
}
