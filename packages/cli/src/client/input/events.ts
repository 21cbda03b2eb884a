import { isUtf8 } from "node:buffer";
import { stat } from "node:fs/promises";
import { type CloudEvent, fromHttpBatch, fromJson, NO_LIMITS } from "@millrace/events";
import { printable } from "@millrace/model/text";
import { UsageError, UserError } from "@millrace/operations";
import { readInput } from "@millrace/operations/files";
import { newEvent } from "@millrace/operations/new-event";
import { tell } from "../../terminal/output.ts";

export interface EventFlags {
  readonly type?: string;
  readonly data?: string;
  readonly attr?: readonly string[];
}

const INPUT_BYTES = 256 * 1024 * 1024;

export async function composeEvent(flags: EventFlags): Promise<CloudEvent> {
  if (!flags.type) throw new UsageError("give the event's --type, or a file of events with -f");
  const data = await readData(flags.data);
  const attributes = {
    source: "millrace/send",
    type: flags.type,
    ...(data && { datacontenttype: contentTypeOf(data) }),
    ...Object.fromEntries((flags.attr ?? []).map(readAttribute)),
  };
  return newEvent(attributes, data);
}

export function readAttribute(text: string): [string, string] {
  const { name, value } = /^(?<name>[^=]+)=(?<value>.*)$/s.exec(text)?.groups ?? {};
  if (name === undefined || value === undefined) {
    throw new UsageError(`--attr takes NAME=VALUE, not "${text}"`);
  }
  if (/^data(_base64)?$/i.test(name)) throw new UsageError("give the data with --data, not --attr");
  return [name.toLowerCase(), value];
}

/** What `dead replay --data` gives. The event keeps its content type. */
export function readEditedData(flag: string): Promise<Buffer | undefined> {
  return readData(flag === "-" ? "@-" : flag);
}

export async function readData(data: string | undefined): Promise<Buffer | undefined> {
  if (data === undefined) return undefined;
  if (data.startsWith("@")) return readWhole(data.slice(1));
  if ((await stat(data).catch(() => undefined))?.isFile()) {
    const name = printable(data);
    tell(`warning: --data ${name} is that text itself; for the file, write --data @${name}`);
  }
  return Buffer.from(data);
}

async function readWhole(path: string): Promise<Buffer> {
  const bytes = await readInput(path, INPUT_BYTES);
  if (bytes.length <= INPUT_BYTES) return bytes;
  throw new UserError(`${path} is over the limit of 256 MiB for one file; split it`);
}

export function contentTypeOf(data: Buffer): string {
  if (!isUtf8(data)) return "application/octet-stream";
  const text = data.toString();
  if (isJson(text)) return "application/json";
  if (isBrokenJson(text)) tell("warning: --data is not valid JSON, so it is sent as text");
  return "text/plain; charset=utf-8";
}

function isBrokenJson(text: string): boolean {
  return /^\s*[{[]/.test(text) && !isJson(text);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** PowerShell saves UTF-16, with a byte order mark. */
function decodeText(path: string, bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${path} is not valid ${encoding.toUpperCase()}; save it as UTF-8`);
  }
}

/** One event, an array of them, or one on each line. All are checked before any is sent. */
export async function readEventFile(path: string): Promise<readonly CloudEvent[]> {
  const text = decodeText(path, await readWhole(path));
  if (text.trimStart().startsWith("[")) {
    const batch = fromHttpBatch(Buffer.from(text), NO_LIMITS);
    if (batch.kind !== "events") throw new UserError(`${path}: ${batch.message}`);
    return batch.events;
  }

  const lines = text.split("\n");
  const isOnePerLine = isJson(lines.find((line) => line.trim() !== "") ?? "");
  return (isOnePerLine ? lines : [text]).flatMap((line, index) => {
    if (isOnePerLine && line.trim() === "") return [];
    const reading = fromJson(Buffer.from(line), NO_LIMITS);
    if (reading.kind !== "event") throw new UserError(`${path}:${index + 1}: ${reading.message}`);
    return [reading.event];
  });
}
