import type { Manifest, Resource } from "../../resource/resource.ts";
import type { PingSourceSpec } from "./spec.ts";

export type PingSource = Resource<"PingSource">;

/** The `type` and `source` of its events, as Knative spells them. */
export function pingIdentity({ metadata }: Manifest<"PingSource">): {
  readonly type: string;
  readonly source: string;
} {
  const source = `/apis/v1/namespaces/${metadata.namespace}/pingsources/${metadata.name}`;
  return { type: "dev.knative.sources.ping", source };
}

/** The attributes that its spec adds. As in Knative, an event without data has no content type. */
export function pingAttributes(spec: PingSourceSpec): Record<string, string> {
  const { contentType, data, dataBase64, ceOverrides } = spec;
  const isTyped = contentType !== undefined && (data ?? dataBase64) !== undefined;
  return { ...(isTyped && { datacontenttype: contentType }), ...ceOverrides?.extensions };
}

export function pingData({
  data,
  dataBase64,
}: Pick<PingSourceSpec, "data" | "dataBase64">): Uint8Array | undefined {
  if (dataBase64) return Uint8Array.from(atob(dataBase64), (byte) => byte.charCodeAt(0));
  return data ? new TextEncoder().encode(data) : undefined;
}
