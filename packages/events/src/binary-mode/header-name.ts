import { CORE_NAMES, checkName } from "../event/attributes.ts";
import type { Refusal } from "../event/reading.ts";

const PREFIX = "ce-";
const ATTRIBUTE_HEADER = /^ce-/i;

// Most headers hold core attributes. To look their names up is quicker than to make and check them.
const CORE_HEADERS = new Map(CORE_NAMES.map((name) => [name, PREFIX + name]));
const CORE_ATTRIBUTES = new Map(CORE_NAMES.map((name) => [PREFIX + name, name]));

export function isAttributeHeader(header: string): boolean {
  return ATTRIBUTE_HEADER.test(header);
}

/** The name of the header that holds an attribute. */
export function headerNameOf(attribute: string): string {
  return CORE_HEADERS.get(attribute) ?? PREFIX + attribute;
}

/** The name, in lower case, of the attribute that a `ce-` header holds. */
export function attributeNameOf(header: string): string | Refusal {
  const core = CORE_ATTRIBUTES.get(header);
  if (core !== undefined) return core;
  const given = header.slice(PREFIX.length);
  return checkName(given) ?? given.toLowerCase();
}
