/** Finds a run's scheduled events. They can wait for longer than history keeps the records of them. */

import {
  isWaitStreamId,
  ownerOfStreamId,
  scheduledStreamIdOf,
  schedulingSteps,
} from "@millrace/model";
import type { Position, Store, StoredMessage } from "@millrace/store";
import { readersOf, recordedReaderOf } from "../../resources/read/readers.ts";
import { type Delivery, deferralOf } from "./delivery.ts";

/** Marks the deliveries whose events are scheduled now. `known` is an event that a search has found. */
export async function withScheduled(
  store: Store,
  run: string,
  deliveries: readonly Delivery[],
  known: Position | undefined,
): Promise<Delivery[]> {
  const all: Delivery[] = [];
  for (const delivery of deliveries) {
    const sequence = deferralOf(delivery)?.particulars?.scheduled;
    const stream = scheduledStreamIdOf(delivery.reader.stream);
    const scheduled =
      sequence === undefined ? undefined : await eventAt(store, run, { stream, sequence });
    all.push(scheduled ? { ...delivery, state: "scheduled", scheduled } : delivery);
  }
  if (!known || !isWaitStreamId(known.stream) || all.some(({ scheduled }) => scheduled)) return all;

  const scheduled = await eventAt(store, run, known);
  const step = schedulingSteps(store.resources).get(ownerOfStreamId(known.stream));
  const [reader] = step ? readersOf(store, step.subscription) : [];
  if (!scheduled || !reader) return all;
  const { storedAtMs } = scheduled;
  return [
    ...all.filter((each) => each.reader.uid !== reader.uid || each.state !== "finished"),
    {
      reader: recordedReaderOf(reader),
      sequence: 0,
      storedAtMs,
      records: [],
      state: "scheduled",
      scheduled,
    },
  ];
}

async function eventAt(
  { channels, runs }: Store,
  run: string,
  { stream, sequence }: Position,
): Promise<StoredMessage | undefined> {
  const message = await channels.get(stream, sequence);
  return message && runs.of(stream, message) === run ? message : undefined;
}

/** Reads every scheduled event, so it is only for a run of which history knows nothing more. */
export async function findScheduled(
  { resources, channels, runs }: Store,
  run: string,
): Promise<(Position & { readonly storedAtMs: number }) | undefined> {
  for (const stream of [...schedulingSteps(resources).keys()].map(scheduledStreamIdOf)) {
    for await (const page of channels.read(stream, {
      subjects: [">"],
      from: 1,
      headersOnly: true,
    })) {
      const found = page.find((message) => runs.of(stream, message) === run);
      if (found) return { stream, sequence: found.sequence, storedAtMs: found.storedAtMs };
    }
  }
  return undefined;
}
