import type { WaitingCommand } from "@millrace/api";
import { where } from "@millrace/events";
import { hasRouter, type SchedulingStep } from "@millrace/model";
import type { Store, Unfinished } from "@millrace/store";
import type { ProgressReporter } from "../http/lines.ts";
import { scheduledAmong, scheduledEvents } from "../queries/scheduled.ts";
import { backlogAmong, waitingEvents } from "../queries/waiting.ts";
import { mustGet } from "../resources/read/lookup.ts";
import { type Reader, readersOf } from "../resources/read/readers.ts";

/** The events that a command has chosen at one reader. */
export interface Selected {
  readonly reader: Reader;
  /** The reader's state when they were chosen. */
  readonly unfinished: Unfinished;
  readonly sequences: number[];
  /** When the newest of them was stored. */
  storedByMs: number;
}

/** The scheduled events that a command has chosen at one step. */
export interface SelectedScheduled {
  readonly reader: Reader;
  readonly step: SchedulingStep;
  readonly sequences: number[];
}

export async function selectScheduled(
  store: Store,
  command: WaitingCommand,
  progress: ProgressReporter,
): Promise<SelectedScheduled[]> {
  await store.resources.sync();
  const readers = readersOf(store, mustGet(store.resources, command), command.step);
  const total = await scheduledAmong(store, readers);
  if (!total) return [];
  progress.begin(total);

  const byReader = new Map<Reader, SelectedScheduled>();
  for await (const found of scheduledEvents(store, readers, where(command.where), progress)) {
    const { reader, step, message, run } = found;
    if (command.run !== undefined && run !== command.run) continue;
    const selected = byReader.get(reader) ?? { reader, step, sequences: [] };
    selected.sequences.push(message.sequence);
    byReader.set(reader, selected);
  }
  return [...byReader.values()];
}

/** The waiting events that `retry` or `cancel` is asked to act on. A router never retries. */
export async function selectWaiting(
  store: Store,
  command: WaitingCommand,
  progress: ProgressReporter,
  { withRouter }: { readonly withRouter: boolean },
): Promise<Selected[]> {
  await store.resources.sync();
  const readers = readersOf(store, mustGet(store.resources, command), command.step).filter(
    ({ resource }) => withRouter || !hasRouter(resource),
  );
  progress.begin(await backlogAmong(store, readers));

  const byReader = new Map<Reader, Selected>();
  for await (const waiting of waitingEvents(store, readers, where(command.where), progress)) {
    const { reader, unfinished, message, run } = waiting;
    if (command.run !== undefined && run !== command.run) continue;
    const selected = byReader.get(reader) ?? { reader, unfinished, sequences: [], storedByMs: 0 };
    selected.sequences.push(message.sequence);
    selected.storedByMs = Math.max(selected.storedByMs, message.storedAtMs);
    byReader.set(reader, selected);
  }
  return [...byReader.values()];
}
