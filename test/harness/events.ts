import { headers as natsHeaders } from "@nats-io/transport-node";
import { expect } from "vitest";
import type { Call } from "./service.ts";
import type { User } from "./user.ts";

export const STRUCTURED = { "content-type": "application/cloudevents+json" };
export const BATCH = { "content-type": "application/cloudevents-batch+json" };

/** An event in the JSON format. */
export const jsonEvent = (id: string, more = {}) => ({
  specversion: "1.0",
  id,
  source: "test",
  type: "test.event",
  ...more,
});

/** Sends `{ id }` as the data for each id, in batches, which is quick for many. */
export async function sendMany(user: User, target: string, eventIds: string[]) {
  for (let from = 0; from < eventIds.length; from += 1_000) {
    const batch = eventIds.slice(from, from + 1_000).map((id) => jsonEvent(id, { data: { id } }));
    expect(await user.post(target, BATCH, JSON.stringify(batch))).toMatchObject({ status: 202 });
  }
}

export const AWAITING_SINK = "still on the way to the sink";

/** Waits until `target` is drained, and its sinks have taken or refused every dead letter. */
export async function settled(user: User, target: string) {
  await user.drained(target);
  await expect.poll(() => user.must(["describe", target])).not.toContain(AWAITING_SINK);
}

/** Options for a NATS publish or request with these headers. */
export function withHeaders(values: Record<string, string>) {
  const headers = natsHeaders();
  for (const [name, value] of Object.entries(values)) headers.set(name, value);
  return { headers, timeout: 30_000 };
}

/** The attributes of a call in binary mode, as they were spelled. */
export const attributesOf = ({ headers }: Call) =>
  Object.fromEntries(
    Object.entries(headers)
      .filter(([name]) => name.startsWith("ce-"))
      .map(([name, value]) => [name.slice("ce-".length), value]),
  );

export const base64 = (data: string | Uint8Array) => Buffer.from(data).toString("base64");

/** The events' ids of these dead letters, sorted. */
export const eventIdsOf = (letters: { event: { id: string } }[]) =>
  letters.map(({ event }) => event.id).toSorted();
