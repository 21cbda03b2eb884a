import { type CloudEvent, type JsonReading, readAsJson } from "@millrace/events";
import { type LongNumber, parseExact } from "./exact-json.ts";

/** A value that expressions can read. It is text, so that it can be sent to the engine's process. */
export interface Input {
  readonly json: string;
  /** A member that is left out of `json`, such as binary `data`. Reading it is a failure. */
  readonly unreadable?: { readonly member: string; readonly problem: string };
}

/** All that one evaluation can see. */
export interface Scope {
  readonly root: Input;
  /** By name, without the `$`. */
  readonly variables?: Readonly<Record<string, Input>>;
}

export function jsonInput(value: unknown): Input {
  return { json: JSON.stringify(value) };
}

/** An event in the JSON format: its attributes, with `data` beside them. */
export function eventInput({ attributes, data }: CloudEvent): Input {
  const members = Object.fromEntries(attributes);
  if (data === undefined) return jsonInput(members);
  const contentType = attributes.get("datacontenttype")?.toString();
  return inputWith(members, "data", readAsJson(data, contentType));
}

/** An object of `members`, which must not be empty, and one more member that was read from bytes. */
export function inputWith(members: object, member: string, reading: JsonReading): Input {
  const json = JSON.stringify(members);
  if (reading.kind === "unreadable") {
    return { json, unreadable: { member, problem: `"${member}" ${reading.problem}` } };
  }
  return { json: `${json.slice(0, -1)},"${member}":${reading.json}}` };
}

export function parseInput(
  { json, unreadable }: Input,
  longNumber?: (digits: string) => LongNumber,
): unknown {
  const value = parseExact(json, longNumber);
  if (unreadable === undefined) return value;
  return Object.defineProperty(value, unreadable.member, {
    enumerable: true,
    get() {
      throw new TypeError(unreadable.problem);
    },
  });
}
