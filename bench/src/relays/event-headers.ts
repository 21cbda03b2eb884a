import type { IncomingHttpHeaders } from "node:http";

/** The headers that belong to an event in binary mode. */
export function eventHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  const kept: Record<string, string> = {};
  for (const name in headers) {
    if (name.startsWith("ce-") || name === "content-type") kept[name] = String(headers[name]);
  }
  return kept;
}
