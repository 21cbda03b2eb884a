import type { AttributeValue, CloudEvent } from "./event.ts";
import { isMediaType } from "./media-type.ts";
import { invalid, quote, type Refusal } from "./reading.ts";
import { isTimestamp } from "./timestamp.ts";

interface Rule {
  readonly expected: string;
  readonly accepts: (text: string) => boolean;
}

const NAME = /^[a-z0-9]+$/i;
/** An attribute's name becomes a header's name, and a huge one makes nats.js overflow the stack. */
const NAME_LENGTH_MAX = 255;
const URI_SCHEME = /^[a-z][a-z0-9+.-]*:/i;
const INTEGER = /^-?\d+(?:\.0+)?$/;
const FORBIDDEN_CHARACTER = /[\p{Control}\p{Surrogate}\p{Noncharacter_Code_Point}]/u;

const NOT_EMPTY: Rule = { expected: "a non-empty string", accepts: (text) => text !== "" };
const REQUIRED = ["specversion", "id", "source", "type"] as const;
const CORE_RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ["specversion", { expected: 'the string "1.0"', accepts: (text) => text === "1.0" }],
  ["id", NOT_EMPTY],
  // The specification asks for a URI reference, but real producers use spaces and any alphabet.
  ["source", NOT_EMPTY],
  ["type", NOT_EMPTY],
  ["subject", NOT_EMPTY],
  ["time", { expected: "an RFC 3339 timestamp", accepts: isTimestamp }],
  ["dataschema", { expected: "an absolute URI", accepts: (text) => URI_SCHEME.test(text) }],
  ["datacontenttype", { expected: "a media type such as text/plain", accepts: isMediaType }],
]);

export const CORE_NAMES: readonly string[] = [...CORE_RULES.keys()];

export function isExtension(name: string): boolean {
  return !CORE_RULES.has(name);
}

/** Parses the CloudEvents type Integer, which has 32 bits. Undefined for anything else. */
export function parseInteger(text: string): number | undefined {
  if (!INTEGER.test(text)) return undefined;
  const number = Number(text);
  const integer = number | 0;
  return integer === number ? integer : undefined;
}

/**
 * Checks an attribute's name. Capitals are accepted, and the caller converts them to lower case.
 */
export function checkName(name: string): Refusal | undefined {
  if (!NAME.test(name)) {
    return invalid(`attribute name ${quote(name)} must consist of the letters a-z and digits`);
  }
  if (name.length > NAME_LENGTH_MAX) {
    return invalid(`attribute name ${quote(name)} must have at most ${NAME_LENGTH_MAX} characters`);
  }
  if (name.toLowerCase() === "data") {
    return invalid(`attribute name ${quote(name)} is reserved for the event's data; rename it`);
  }
  return undefined;
}

export function checkAttributes(attributes: CloudEvent["attributes"]): Refusal | undefined {
  for (const name of REQUIRED) {
    if (!attributes.has(name)) {
      return invalid(`attribute "${name}" is required (in binary mode, as the header ce-${name})`);
    }
  }
  for (const [name, value] of attributes) {
    const refusal = checkValue(name, value);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}

function checkValue(name: string, value: AttributeValue): Refusal | undefined {
  const rule = CORE_RULES.get(name);
  if (typeof value !== "string") {
    return rule && invalid(`attribute "${name}" must be ${rule.expected}, not ${value}`);
  }
  if (rule !== undefined && !rule.accepts(value)) {
    return invalid(`attribute "${name}" must be ${rule.expected}, not ${quote(value)}`);
  }
  const forbidden = FORBIDDEN_CHARACTER.exec(value);
  if (forbidden === null) return undefined;
  return invalid(
    `attribute ${quote(name)} must not contain ${quote(forbidden[0])}: ` +
      "remove control characters, noncharacters and unpaired surrogates",
  );
}
