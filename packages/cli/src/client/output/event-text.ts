import { isUtf8 } from "node:buffer";
import type { CloudEvent } from "@millrace/events";
import { count, printable, shorten } from "@millrace/model/text";
import { dim } from "../../terminal/style.ts";
import { align } from "../../terminal/table.ts";

/** An event's attributes and data, as lines for a person. */
export function eventLines({ attributes, data }: CloudEvent): string[] {
  const rows = [...attributes]
    .filter(([name]) => name !== "specversion")
    .map(([name, value]) => [dim(name), attributeText(name, String(value))]);
  const dataRows = dataLines(data).map((line, index) => [dim(index === 0 ? "data" : ""), line]);
  return align([...rows, ...dataRows]);
}

function attributeText(name: string, value: string): string {
  if (name !== "knativeerrordata") return printable(value);
  return `${printable(Buffer.from(value, "base64").toString())} ${dim("(decoded)")}`;
}

export function dataLines(data: Uint8Array | undefined): string[] {
  if (data === undefined || data.length === 0) return [];
  const bytes = Buffer.from(data);
  if (isUtf8(bytes)) return bytes.toString().trimEnd().split(/\r?\n/).map(printable);
  return [`${bytes.toString("base64")} ${dim(`(${count(bytes.length, "byte")}, in base64)`)}`];
}

/** The start of an event's data, on one line. */
export function dataPreview({ data }: CloudEvent, length: number): string {
  if (data === undefined || data.length === 0) return "";
  if (!isUtf8(data)) return `(${count(data.length, "byte")})`;
  // No character takes more than four bytes.
  const start = Buffer.from(data.subarray(0, 4 * length + 4)).toString();
  return shorten(printable(start.trim().replace(/\s*\n\s*/g, " ")), length);
}

/** The event goes in as text, so that its numbers keep their digits. */
export function jsonWithEvent<Fields extends { readonly eventJson: string }>({
  eventJson,
  ...fields
}: Fields): string {
  return `${JSON.stringify(fields).slice(0, -1)},"event":${eventJson}}`;
}
