import { apiVersionOf } from "../../kinds/spellings.ts";
import type { Destination, Reference } from "../../policy/spec.ts";
import { spellingOf } from "../api-version.ts";
import { serviceOf } from "../destination/service.ts";
import { isForeignKind } from "../destination/target-kind.ts";
import { placeholderIn, withScheme } from "../destination/url.ts";
import { quote } from "../diagnostics/wording.ts";
import type { WrittenDestination } from "../schema/destination.ts";
import { at, type Site, warn, warnOfIgnored } from "./warnings.ts";

function normalizeReference(
  written: NonNullable<WrittenDestination["ref"]>,
  site: Site,
): Reference {
  if (typeof written === "string") return { name: written };
  const { address, ...target } = written;
  warnOfIgnored({ address }, site);
  if (isForeignKind(target.kind)) {
    const instead = `events go to the Endpoint ${quote(target.name)}, as they would for a Service`;
    warn(at(site, "kind"), `is ${quote(target.kind)}, which Millrace does not run; ${instead}`);
  }
  const kind = spellingOf(target.kind)?.kind;
  if (kind === undefined) return target;
  return { apiVersion: apiVersionOf(kind), kind, name: target.name, namespace: target.namespace };
}

function absoluteUri(uri: string, site: Site): string {
  const absolute = withScheme(uri);
  if (absolute !== uri) warn(site, `has no scheme; reading it as ${quote(absolute)}`);
  return absolute;
}

export function warnOfPlaceholder(uri: string | undefined, site: Site): void {
  const placeholder = placeholderIn(uri ?? "");
  if (placeholder === undefined) return;
  warn(
    site,
    `holds ${quote(placeholder)}, which is not filled in; every event goes to this one address; "request.path" takes a template`,
  );
}

/** Any service may: its Endpoint's url is not known here, and can change later. */
function mayUseTls(target: Destination): boolean {
  return /^https:/i.test(target.uri ?? "") || serviceOf(target) !== undefined;
}

export function normalizeDestination(
  { ref, uri, CACerts, audience }: WrittenDestination,
  site: Site,
): Destination {
  warnOfIgnored({ audience }, site);
  warnOfPlaceholder(uri, at(site, "uri"));
  const target =
    ref === undefined
      ? { uri: absoluteUri(uri ?? "", at(site, "uri")) }
      : { ref: normalizeReference(ref, at(site, "ref")), uri };
  if (CACerts !== undefined && !mayUseTls(target)) {
    warn(at(site, "CACerts"), "has no effect, since this destination is not called over https");
  }
  return { ...target, CACerts };
}

export function normalizeOptionalDestination(
  written: WrittenDestination | undefined,
  site: Site,
): Destination | undefined {
  if (written?.ref === undefined && written?.uri === undefined) return undefined;
  return normalizeDestination(written, site);
}
