import { checkSize, createEvent, type EventLimits } from "@millrace/events";
import { pingAttributes, pingData, pingIdentity } from "./event.ts";
import type { Destination, Manifest, PingSourceSpec } from "../../resource/resource.ts";
import { type Finding, finding } from "../../manifest/diagnostics/finding.ts";
import { timingOf, type WrittenPingSource } from "./schema.ts";

/** Gives the spelling that is stored. */
export function pingSource(written: WrittenPingSource, sink: Destination): PingSourceSpec {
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
  };
}

/** The attributes that differ from tick to tick, at their usual lengths. */
const ANY_TICK = { specversion: "1.0", id: "0".repeat(47), time: new Date(0).toISOString() };

/** A PingSource whose events are over the mesh's limits would never get one through. */
export function oversizeErrors(manifest: Manifest, limits: EventLimits): Finding[] {
  if (manifest.kind !== "PingSource") return [];
  const { spec } = manifest;
  const attributes = { ...ANY_TICK, ...pingIdentity(manifest), ...pingAttributes(spec) };
  const data = pingData(spec);
  const refusal = checkSize(createEvent(attributes, data), limits);
  if (refusal === undefined) return [];
  const dataField = spec.data === undefined ? "dataBase64" : "data";
  const field = (data?.length ?? 0) > limits.dataBytes ? dataField : "ceOverrides";
  return [finding(["spec", field], `makes events too large: ${refusal.message}`)];
}
