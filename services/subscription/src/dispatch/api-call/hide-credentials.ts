/*
 * A manifest can put a credential into its own request, from the event or as plain text. Millrace
 * does not know such a value, so it goes by the name that the value has.
 */

import { unescape as percentDecode } from "node:querystring";

const HIDDEN = "[hidden]";

/** These are matched against a name in lower case, with a dash between its words. */
const CREDENTIAL_PART =
  /auth(?!ors?\b)|cookie|token|secret|passw|passphrase|credential|signature|api-?key/;
const CREDENTIAL_WORD = /key\b|\b(?:pass|pwd|pin|sig|jwt|bearer)\b/;
const HARMLESS_KEY = /\b(?:idempotency|partition|dedupe?|cache|sort|issue|project|object)-?key\b/g;

const PARAMETER = /(?<=^|[?&])([^?&=]+)=[^&]*/g;
const FORM = /^[^\s=]+=\S*\s*$/;
const JSON_START = /^\s*[{[]/;
/** The text may have been cut, so the last string need not end. */
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\],:]|[^"{}[\],:]+/gs;

function suggestsCredential(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1-$2")
    .toLowerCase()
    .replace(/[^a-z]+/g, "-")
    .replace(HARMLESS_KEY, "");
  return CREDENTIAL_PART.test(words) || CREDENTIAL_WORD.test(words);
}

export function shownHeader(name: string, value: string): string {
  return suggestsCredential(name) ? HIDDEN : value;
}

export function shownUrl(url: string): string {
  return url.replace(/\?.*/s, shownParameters);
}

/** Goes by the text's shape, since a request can set any `Content-Type`. */
export function shownBody(text: string): string {
  if (JSON_START.test(text)) return shownJson(text);
  return FORM.test(text) ? shownParameters(text) : text;
}

function shownParameters(parameters: string): string {
  return parameters.replace(PARAMETER, (pair, name: string) =>
    suggestsCredential(percentDecode(name)) ? `${name}=${HIDDEN}` : pair,
  );
}

/** Hides members at any depth, and keeps every other character as it is. */
function shownJson(json: string): string {
  let shown = "";
  let name = "";
  let depth = 0;
  let hiddenAtDepth: number | undefined;
  for (const [token] of json.matchAll(JSON_TOKEN)) {
    if (depth === hiddenAtDepth && (token === "," || token === "}")) hiddenAtDepth = undefined;
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (hiddenAtDepth !== undefined) continue;

    shown += token;
    if (token.startsWith('"')) name = token;
    if (token === ":" && suggestsCredential(name)) {
      shown += `"${HIDDEN}"`;
      hiddenAtDepth = depth;
    }
  }
  return shown;
}
