import type { ResendCommand } from "@millrace/api";
import { type HeaderList, where } from "@millrace/events";
import { flowOf, nameOf, type ResourceName, scheduledStreamIdOf } from "@millrace/model";
import {
  metaOf,
  readFailureInfo,
  runOfLetter,
  type Store,
  type StoredMessage,
} from "@millrace/store";
import { deadLetterFilterOf } from "../dead-letters/filter.ts";
import { countsWithin, NO_PROGRESS, selectLetters } from "../dead-letters/select.ts";
import { cutoffOf, rangeOf } from "../history/reach.ts";
import { Tracer } from "../history/runs/tracer.ts";
import type { StreamView, Views } from "../history/views.ts";
import type { ProgressReporter } from "../http/lines.ts";
import { messageStateOf } from "../queries/message-state.ts";
import { schedulingStepOf } from "../queries/scheduled.ts";
import {
  eventMatching,
  mergeRanges,
  type Range,
  readRange,
  sizeOf,
} from "../queries/stored-events.ts";
import { isFor, type Reader } from "../resources/read/readers.ts";
import type { LeftCounter } from "./left.ts";
import type { Copies } from "./resend-copies.ts";

const UNFINISHED = "not delivered yet; millrace retry ends the wait for a retry";
const DEAD = "kept among the dead letters; use millrace dead replay";
const UNDONE = "their runs have been undone; resend them to the flow's first step";

interface Selection {
  readonly views: Views;
  readonly view: StreamView;
  readonly reader: Reader;
  readonly command: ResendCommand;
  /** No event after this sequence is chosen. */
  readonly upTo: number;
}

/** The sequences of the events to send again, the oldest first. */
export async function selectDelivered(
  selection: Selection,
  copies: Copies,
  counter: LeftCounter,
  progress: ProgressReporter,
): Promise<number[]> {
  const { views, view, reader, command } = selection;
  const { store } = views;
  const consumer = view.consumers.get(reader.uid);
  if (consumer === undefined) return [];
  const unfinished = await views.unfinishedAt(view, consumer);
  const deadKeys = await keysOfLetters(store, reader);
  const undoneRuns = await undoneRunsBefore(store, reader);
  const scheduledKeys = await keysOfScheduled(store, reader);
  const tests = where(command.where ?? []);
  const createdMs = Date.parse(reader.resource.metadata.creationTimestamp);

  const isChosen = (message: StoredMessage): boolean => {
    if (!isFor(reader, message) || message.storedAtMs < createdMs) return false;
    const run = store.runs.of(view.id, message);
    if ((command.run ?? run) !== run || !eventMatching(store, message, tests)) return false;
    return copies.standsForEvent(message);
  };

  const ranges = await rangesFor(selection);
  const subjects = consumer.subjects;
  const sequences: number[] = [];
  progress.begin(sizeOf(ranges));
  for (const range of ranges) {
    for await (const page of readRange(store, view.id, range, { subjects })) {
      for (const message of page.filter(isChosen)) {
        if (deadKeys.has(copies.keyOf(message))) counter.add(DEAD);
        else if (undoneRuns.has(store.runs.of(view.id, message))) counter.add(UNDONE);
        else if (scheduledKeys.has(copies.keyOf(message))) counter.add(UNFINISHED);
        else if (messageStateOf(message.sequence, unfinished) !== "acknowledged")
          counter.add(UNFINISHED);
        else sequences.push(message.sequence);
      }
      progress.advance(page.length);
    }
  }
  return sequences;
}

async function rangesFor({ views, view, reader, command, upTo }: Selection): Promise<Range[]> {
  const { run } = command;
  const bounds = await rangeOf(views.store, view, command, run === undefined ? cutoffOf(view) : 0);
  const to = Math.min(bounds.to, upTo);
  if (run === undefined) return mergeRanges([{ from: bounds.from, to }]);

  const [trace] = await new Tracer(views).trace([{ run }]);
  const own = trace?.deliveries.filter((delivery) => delivery.reader.uid === reader.uid) ?? [];
  return mergeRanges(
    own.map(({ sequence }) => ({
      from: Math.max(sequence, bounds.from),
      to: Math.min(sequence, to),
    })),
  );
}

async function keysOfLetters(store: Store, { resource }: Reader): Promise<Set<string | undefined>> {
  const keys = new Set<string | undefined>();
  for await (const headers of headersOfLetters(store, nameOf(resource))) {
    // An event that was undone cannot be replayed, so a resend is the way to run it again.
    if (readFailureInfo(headers).undo !== "undone") keys.add(metaOf(headers).key);
  }
  return keys;
}

/** After the first step, an undone run would go on without its earlier calls, such as its payment. */
async function undoneRunsBefore(
  store: Store,
  { resource }: Reader,
): Promise<Set<string | undefined>> {
  const runs = new Set<string | undefined>();
  const flow = resource.part?.role === "step" && resource.part.index > 0 && flowOf(resource);
  if (!flow) return runs;
  for await (const headers of headersOfLetters(store, flow)) {
    if (readFailureInfo(headers).undo === "undone") runs.add(runOfLetter(headers));
  }
  return runs;
}

async function* headersOfLetters(store: Store, owner: ResourceName): AsyncGenerator<HeaderList> {
  const filter = deadLetterFilterOf(store.resources, owner, await countsWithin(store, owner));
  for await (const page of selectLetters(store, filter, NO_PROGRESS)) {
    for (const { message } of page) yield message.headers;
  }
}

/** A step has acknowledged a scheduled event, and has yet to pass it on. */
async function keysOfScheduled(store: Store, reader: Reader): Promise<Set<string | undefined>> {
  const keys = new Set<string | undefined>();
  if (!schedulingStepOf(store, reader)) return keys;
  const range = { subjects: [">"], from: 1, headersOnly: true };
  for await (const page of store.channels.read(scheduledStreamIdOf(reader.channelUid), range)) {
    for (const { headers = [] } of page) keys.add(metaOf(headers).key);
  }
  return keys;
}
