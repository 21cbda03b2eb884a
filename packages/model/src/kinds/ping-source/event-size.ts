import { checkSize, createEvent, type EventLimits } from "@millrace/events";
import { type Finding, finding } from "../../manifest/diagnostics/finding.ts";
import type { Manifest } from "../../resource/resource.ts";
import { pingAttributes, pingData, pingIdentity } from "./event.ts";

/** The attributes that differ from tick to tick, at their usual lengths. */
const ANY_TICK = { specversion: "1.0", id: "0".repeat(47), time: new Date(0).toISOString() };

/** A PingSource whose events are over the mesh's limits would never get one through. */
export function oversizeTickErrors(
  manifest: Manifest<"PingSource">,
  limits: EventLimits,
): Finding[] {
  const { spec } = manifest;
  const attributes = { ...ANY_TICK, ...pingIdentity(manifest), ...pingAttributes(spec) };
  const data = pingData(spec);
  const refusal = checkSize(createEvent(attributes, data), limits);
  if (refusal === undefined) return [];
  const dataField = spec.data === undefined ? "dataBase64" : "data";
  const field = (data?.length ?? 0) > limits.dataBytes ? dataField : "ceOverrides";
  return [finding(["spec", field], `makes events too large: ${refusal.message}`)];
}
