import { type CloudEvent, createEvent } from "@millrace/events";
import { type PingSource, pingAttributes, pingData, pingIdentity } from "@millrace/model";

/** A tick's event id. Every replica computes the same one, so JetStream can drop duplicates. */
export function tickId({ metadata }: PingSource, tick: number): string {
  return `${metadata.uid}-${tick / 1_000}`;
}

/**
 * Builds a tick's event. The CloudEvents SDK is given neither the data nor the extensions, because
 * it would encode the data again, and it throws on valid extension names such as `validate`.
 */
export async function tickEvent(ping: PingSource, tick: number): Promise<CloudEvent> {
  // It is slow to load, and most meshes have no PingSource.
  const { default: sdk } = await import("cloudevents");
  const {
    specversion,
    id,
    source,
    type,
    time = "",
  } = new sdk.CloudEvent({
    ...pingIdentity(ping),
    id: tickId(ping, tick),
    time: new Date(tick).toISOString(),
  });
  const attributes = { specversion, id, source, type, time, ...pingAttributes(ping.spec) };
  return createEvent(attributes, pingData(ping.spec));
}
