import { unescape as percentDecode } from "node:querystring";

/** A shorter part of a host name or a path is more likely a word, such as "webhooks", than a token. */
const TOKEN_LENGTH = 16;
/** A query's value is seldom a word, so a shorter one counts. */
const QUERY_VALUE_LENGTH = 8;
/** A parameter with no value, as in `?TOKEN` or `?BASE64==`, may be a token as a whole. */
const PARAMETER_NAME = /^[^=]*=(?=[^=])/;

/**
 * The parts of a secret URL that must not be shown. Each token is listed by itself, because a
 * step's `request` adds to the path and the query, and a service may quote any piece of them.
 */
export function secretPartsOf({ hostname, pathname, search }: URL): string[] {
  const isToken = ({ length }: string): boolean => length >= TOKEN_LENGTH;
  const inHost = hostname.split(".").filter(isToken);
  const inPath = pathname.split(/[/&=]/).filter(isToken);
  const inQuery = search
    .slice(1)
    .split("&")
    .map((parameter) => parameter.replace(PARAMETER_NAME, ""))
    .filter(({ length }) => length >= QUERY_VALUE_LENGTH);

  const parts = [...inHost, ...inPath, ...inQuery];
  if (inPath.length > 0) parts.push(pathname);
  if (inQuery.length > 0) parts.push(pathname + search);
  return [...new Set(parts.flatMap(spellingsOf))];
}

/** A service may quote a part after decoding it, and reads a "+" in a query as a space. */
function spellingsOf(part: string): string[] {
  return [part, percentDecode(part), percentDecode(part.replaceAll("+", " "))];
}
