import type { RunSummary } from "@millrace/api";
import { type CloudEvent, decodeNats, toJson } from "@millrace/events";
import { flowOfChildName, nameOf } from "@millrace/model";
import {
  eventOfLetter,
  type MessageContent,
  runOfLetter,
  type Store,
  type StoredMessage,
} from "@millrace/store";
import { cutoffOf } from "../reach.ts";
import type { Views } from "../views.ts";
import { type Delivery, isUnfinished, letterOf, runStateOf, type Trace } from "./delivery.ts";

/** A message that is no event is wrapped in one, as it is in a dead letter. */
export function eventIn({ sizes }: Store, { headers = [], body }: MessageContent): CloudEvent {
  const decoding = decodeNats({ headers, body }, sizes);
  return eventOfLetter(decoding.kind === "decoded" ? decoding.message : { headers, body });
}

/** A delivery's event, from its channel or else from its dead letter. Undefined if neither has it. */
export async function messageOf(
  store: Store,
  run: string,
  { stream, sequence, letter }: { stream: string; sequence: number; letter?: number },
): Promise<StoredMessage | undefined> {
  // A server that has lost writes gives their sequences to the events of other runs.
  const stored = await store.channels.get(stream, sequence);
  if (stored && store.runs.of(stream, stored) === run) return stored;
  const dead = letter === undefined ? undefined : await store.deadLetterStore.get(letter);
  return dead && runOfLetter(dead.headers ?? []) === run ? dead : undefined;
}

export async function inputOf(
  store: Store,
  run: string,
  delivery: Delivery,
): Promise<StoredMessage | undefined> {
  const { reader, sequence, scheduled } = delivery;
  if (scheduled) return scheduled;
  return messageOf(store, run, { stream: reader.stream, sequence, letter: letterOf(delivery) });
}

/**
 * Undefined for a run that history no longer has: one that is too old, or has no event left, as
 * after `erase`. `logStartMs` is the time from which history's log is complete.
 */
export async function summaryOf(
  views: Views,
  trace: Trace,
  logStartMs: number,
): Promise<RunSummary | undefined> {
  const { run, deliveries } = trace;
  if (!deliveries.some(isUnfinished) && !(await isKept(views, trace, logStartMs))) return undefined;

  for (const delivery of deliveries) {
    const message = await inputOf(views.store, run, delivery);
    if (message === undefined) continue;
    const { kind, namespace, name, stream } = delivery.reader;
    const home = (await views.of(stream))?.home;
    return {
      run,
      state: runStateOf(trace),
      started: new Date(deliveries[0]?.storedAtMs ?? delivery.storedAtMs).toISOString(),
      entry: home ? nameOf(home) : (flowOfChildName(delivery.reader) ?? { kind, namespace, name }),
      eventJson: toJson(eventIn(views.store, message)),
    };
  }
  return undefined;
}

/** An event can stay stored for its key after history has let go of it, and of its records. */
async function isKept(views: Views, { deliveries }: Trace, logStartMs: number): Promise<boolean> {
  for (const { reader, records, storedAtMs } of deliveries) {
    const view = await views.of(reader.stream);
    if (view === undefined || view.policy.keepMs === 0) continue;
    const lastMs = records.at(-1)?.timeMs ?? (storedAtMs >= logStartMs ? storedAtMs : 0);
    if (lastMs >= cutoffOf(view)) return true;
  }
  return false;
}
