/*
 * Reads and writes events without parsing their data. `JSON.parse` would round a 64-bit number, and
 * a replay would then send the rounded value.
 */

export interface EventData {
  readonly bytes: Uint8Array;
  /** Whether the event declares it to be JSON, which a replay then insists on. */
  readonly isJson: boolean;
}

export interface ShownEvent {
  readonly attributes: ReadonlyMap<string, string>;
  readonly data?: EventData;
}

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const NAME = new RegExp(`[{,](${STRING}):`, "y");
const ATTRIBUTE_VALUE = new RegExp(`${STRING}|[^,}]+`, "y");
const TOKEN = new RegExp(String.raw`${STRING}|\{\s*\}|\[\s*\]|[{}[\],:]|\s+`, "g");
/** Indentation stops at this depth, or the text would grow with the square of the nesting. */
const DEEPEST_INDENT = 32;

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Reads an event as the gateway writes it: the attributes, and then the data. */
export function readEvent(json: string): ShownEvent {
  const attributes = new Map<string, string>();
  for (let at = 0; ; ) {
    const [head, quotedName] = matchAt(NAME, json, at) ?? [];
    if (head === undefined || quotedName === undefined) return { attributes };
    at += head.length;
    const name = JSON.parse(quotedName) as string;
    if (name === "data" || name === "data_base64") {
      return { attributes, data: readData(name, json.slice(at, -1), attributes) };
    }
    const [value = ""] = matchAt(ATTRIBUTE_VALUE, json, at) ?? [];
    attributes.set(name, value.startsWith('"') ? (JSON.parse(value) as string) : value);
    at += value.length;
  }
}

function readData(name: string, json: string, attributes: ShownEvent["attributes"]): EventData {
  const type = attributes.get("datacontenttype");
  // Untyped `data` is JSON by the format's rules, and untyped `data_base64` is not.
  const isJson = type === undefined ? name === "data" : /^[^;]*[/+]json\s*(;|$)/i.test(type);
  if (name === "data_base64") {
    const binary = atob(JSON.parse(json) as string);
    return { bytes: Uint8Array.from(binary, (character) => character.charCodeAt(0)), isJson };
  }
  const text = isJson || !json.startsWith('"') ? json : (JSON.parse(json) as string);
  return { bytes: new TextEncoder().encode(text), isJson };
}

/** Changes only the white space between tokens. */
export function indented(json: string): string {
  let depth = 0;
  const line = (): string => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return json.replace(TOKEN, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (/^[{[,]$/.test(token)) return token + line();
    if (/^[}\]]$/.test(token)) return line() + token;
    if (token === ":") return ": ";
    return token.startsWith('"') ? token : token.replace(/\s/g, "");
  });
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** An event in JSON format. Data that is JSON goes in as it was typed, and any other as text. */
export function writeEvent(attributes: Readonly<Record<string, string>>, data: string): string {
  if (data === "") return JSON.stringify(attributes);
  if (!isJson(data)) {
    return JSON.stringify({ ...attributes, datacontenttype: "text/plain; charset=utf-8", data });
  }
  const head = JSON.stringify({ ...attributes, datacontenttype: "application/json" });
  return `${head.slice(0, -1)},"data":${data}}`;
}
