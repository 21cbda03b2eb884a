/** Reading the events that steps hold on purpose. */

import type { ScheduleReport } from "@millrace/api";
import type { CloudEvent, Where } from "@millrace/events";
import {
  describeAwaited,
  type SchedulingStep,
  scheduledStreamIdOf,
  schedulingSteps,
  waitingTimeMs,
} from "@millrace/model";
import { type Store, type StoredMessage, waitNoteOf } from "@millrace/store";
import type { ProgressReporter } from "../http/lines.ts";
import type { Reader } from "../resources/read/readers.ts";
import { eventMatching } from "./stored-events.ts";

export interface ScheduledEvent {
  readonly reader: Reader;
  readonly step: SchedulingStep;
  readonly message: StoredMessage;
  readonly event: CloudEvent;
  readonly run: string;
}

/** Undefined unless the reader is a step that waits, or did so before an edit. */
export function schedulingStepOf(
  { resources }: Store,
  { channelUid, uid }: Pick<Reader, "channelUid" | "uid">,
): SchedulingStep | undefined {
  const step = schedulingSteps(resources).get(channelUid);
  return step?.subscription.metadata.uid === uid ? step : undefined;
}

/** Undefined if none of the readers is a step that waits. */
export async function scheduledAmong(
  store: Store,
  readers: readonly Reader[],
): Promise<number | undefined> {
  let total: number | undefined;
  for (const reader of readers.filter((each) => schedulingStepOf(store, each))) {
    total = (total ?? 0) + ((await store.scheduled.countOf(reader.channelUid)) ?? 0);
  }
  return total;
}

export async function* scheduledEvents(
  store: Store,
  readers: readonly Reader[],
  tests: Where,
  progress: ProgressReporter,
): AsyncGenerator<ScheduledEvent> {
  for (const reader of readers) {
    const step = schedulingStepOf(store, reader);
    if (step === undefined) continue;
    const stream = scheduledStreamIdOf(reader.channelUid);
    for await (const page of store.channels.read(stream, { subjects: [">"], from: 1 })) {
      for (const message of page) {
        const event = eventMatching(store, message, tests);
        if (event) yield { reader, step, message, event, run: store.runs.of(stream, message) };
      }
      progress.advance(page.length);
    }
  }
}

export function scheduleReportOf(
  { wait }: SchedulingStep,
  { headers }: StoredMessage,
): ScheduleReport {
  const { startMs = Date.now(), key } = waitNoteOf(headers) ?? {};
  const due = new Date(startMs + (wait ? waitingTimeMs(wait) : 0)).toISOString();
  return wait?.kind === "waitFor" ? { due, awaits: describeAwaited(wait), key } : { due };
}
