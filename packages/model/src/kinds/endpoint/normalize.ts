import { quote } from "../../manifest/diagnostics/wording.ts";
import { warnOfPlaceholder } from "../../manifest/normalize/destination.ts";
import { sortedByKey } from "../../manifest/normalize/metadata.ts";
import { at, type Site, warn } from "../../manifest/normalize/warnings.ts";
import type { WrittenEndpoint } from "./schema.ts";
import type { EndpointSpec, HeaderSource } from "./spec.ts";

function warnOfHeader(name: string, source: HeaderSource, site: Site): void {
  if (typeof source === "string") {
    if (!/^(?:proxy-)?authorization$/i.test(name)) return;
    const advice = "put the value in a file in --secrets, and write { secret: NAME }";
    warn(site, `is stored and shown as plain text; ${advice}`);
  } else if (/^(?:basic|bearer|token)$/i.test(source.prefix ?? "")) {
    // YAML drops the space that ends an unquoted value.
    warn(at(site, "prefix"), `runs into the secret; write ${quote(`${source.prefix} `)} in quotes`);
  }
}

export function normalizeEndpoint(
  { url, headers, signingSecret, auth }: WrittenEndpoint,
  site: Site,
): EndpointSpec {
  if (typeof url === "string") warnOfPlaceholder(url, at(site, "url"));
  for (const [name, source] of Object.entries(headers ?? {})) {
    warnOfHeader(name, source, at(site, "headers", name));
  }
  return { url, headers: sortedByKey(headers), signingSecret, auth };
}
