import { normalizeDestination } from "../../manifest/normalize/destination.ts";
import { at, type Site, warn } from "../../manifest/normalize/warnings.ts";
import type { Destination } from "../../policy/spec.ts";
import { fieldWithLocalZone } from "../../schedule/schedule.ts";
import { timingOf, type WrittenPingSource } from "./schema.ts";
import type { PingSourceSpec } from "./spec.ts";

function storedSpec(written: WrittenPingSource, sink: Destination): PingSourceSpec {
  const extensions = Object.entries(written.ceOverrides?.extensions ?? {})
    .map(([name, value]) => [name.toLowerCase(), value] as const)
    .toSorted(([one], [other]) => (one < other ? -1 : 1));
  return {
    ...timingOf(written),
    contentType: written.contentType || undefined,
    data: written.data || undefined,
    dataBase64: written.dataBase64 || undefined,
    ceOverrides: extensions.length > 0 ? { extensions: Object.fromEntries(extensions) } : undefined,
    sink,
    history: written.history,
  };
}

export function normalizePingSource(written: WrittenPingSource, site: Site): PingSourceSpec {
  const spec = storedSpec(written, normalizeDestination(written.sink, at(site, "sink")));
  const field = fieldWithLocalZone(spec);
  if (field !== undefined) {
    const advice = 'for another, write one like "Europe/Paris"';
    warn(at(site, field), `names the time zone "Local", which is read as UTC; ${advice}`);
  }
  return spec;
}
