import { isUtf8 } from "node:buffer";

/**
 * A form's values by name. Undefined if any is not UTF-8, where `URLSearchParams` would silently
 * put U+FFFD in place of the bytes.
 */
export function readForm(body: Buffer): Map<string, string[]> | undefined {
  const fields = new Map<string, string[]>();
  for (const pair of body.toString("latin1").split("&")) {
    if (pair === "") continue;
    const equals = pair.includes("=") ? pair.indexOf("=") : pair.length;
    const [name, value] = [decode(pair.slice(0, equals)), decode(pair.slice(equals + 1))];
    if (name === undefined || value === undefined) return undefined;
    const values = fields.get(name);
    if (values) values.push(value);
    else fields.set(name, [value]);
  }
  return fields;
}

function decode(encoded: string): string | undefined {
  const unescaped = encoded
    .replaceAll("+", " ")
    .replace(/%([0-9a-f]{2})/gi, (_escape, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  const bytes = Buffer.from(unescaped, "latin1");
  return isUtf8(bytes) ? bytes.toString() : undefined;
}
