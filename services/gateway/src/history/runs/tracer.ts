import { mayUseNamespace } from "@millrace/api";
import { hasRouter, isWaitStreamId } from "@millrace/model";
import {
  type HistoryRecord,
  keyOfRun,
  mapConcurrently,
  type Position,
  runAt,
  type Store,
  startOf,
} from "@millrace/store";
import { messageStateOf } from "../../queries/message-state.ts";
import { pendingRetryOf } from "../../queries/waiting.ts";
import { isFor, isShared, recordedReaderOf } from "../../resources/read/readers.ts";
import { allStreams, type StreamView, type Views } from "../views.ts";
import {
  type Delivery,
  endOf,
  inOrder,
  joinContinuations,
  keyOfPosition,
  positionOf,
  type Trace,
} from "./delivery.ts";
import { withScheduled } from "./scheduled.ts";

/** A run to trace, with one of its events if that is known. */
export interface Lead {
  readonly run: string;
  readonly event?: Position & { readonly storedAtMs: number };
}

type Recorded = Omit<Delivery, "state" | "retry">;

/** A run that loops, or is retried for weeks, is traced from only its newest records. */
const RECORDS_MAX = 20_000;
const PASSES = 3;

/**
 * Works out where runs have been, and where they are now. The records in history's log tell the past,
 * and name the events that each attempt stored. The consumers tell which of those still wait.
 */
export class Tracer {
  readonly #views: Views;
  readonly #store: Store;
  readonly #streams: readonly string[];
  #readsAtFlush = -1;

  constructor(views: Views) {
    this.#views = views;
    this.#store = views.store;
    this.#streams = allStreams(views.store);
  }

  async trace(leads: readonly Lead[]): Promise<Trace[]> {
    if (leads.length === 0) return [];
    const sinceMs = await this.#earliestStartOf(leads);
    for (let pass = 1; ; pass++) {
      if (this.#readsAtFlush !== this.#views.reads) {
        this.#readsAtFlush = this.#views.reads;
        await this.#store.dispatchers.ask({ kind: "flush" });
      }
      const records = await this.#recordsOf(leads, sinceMs);
      const traces: Trace[] = [];
      await mapConcurrently([...leads.entries()], async ([index, lead]) => {
        traces[index] = await this.#traceOne(lead, inOrder(records.get(lead.run) ?? []));
      });

      // A consumer that was read after the flush may have finished an event whose record was not
      // yet in the log. The run would seem to end there, so look again.
      const lacksRecord = traces.some(({ deliveries }) =>
        deliveries.some(({ state }) => state === "finished"),
      );
      if (!lacksRecord || this.#readsAtFlush === this.#views.reads || pass === PASSES)
        return traces;
    }
  }

  /** No record of these runs is older. Zero if the first event of any is no longer kept. */
  async #earliestStartOf(leads: readonly Lead[]): Promise<number> {
    let earliestMs = Number.POSITIVE_INFINITY;
    await mapConcurrently(leads, async ({ run, event }) => {
      const start = startOf(run, this.#streams);
      const isFirst = event !== undefined && runAt(event) === run;
      const first = isFirst
        ? event
        : start && (await this.#store.channels.get(start.stream, start.sequence));
      earliestMs = Math.min(earliestMs, first?.storedAtMs ?? 0);
    });
    return earliestMs;
  }

  async #recordsOf(leads: readonly Lead[], sinceMs: number): Promise<Map<string, HistoryRecord[]>> {
    const byRun = new Map<string, HistoryRecord[]>(leads.map(({ run }) => [run, []]));
    const keys = new Set(leads.map(({ run }) => keyOfRun(run)));
    for await (const { records } of this.#store.historyReader.lookUp(keys, sinceMs)) {
      for (const record of records) {
        const own = byRun.get(record.run);
        if (own && own.length < RECORDS_MAX) own.push(record);
      }
    }
    return byRun;
  }

  async #traceOne({ run, event }: Lead, records: readonly HistoryRecord[]): Promise<Trace> {
    const ofEvents = records.filter(({ sequence }) => sequence > 0);
    const positions = [
      startOf(run, this.#streams),
      event && !isWaitStreamId(event.stream) ? event : undefined,
      ...ofEvents.map(positionOf),
      ...records.flatMap(({ outputs }) => outputs),
    ].filter((position) => position !== undefined);
    const recordsAt = groupBy(ofEvents, (record) => keyOfPosition(positionOf(record)));

    const deliveries: Delivery[] = [];
    for (const [key, position] of new Map(positions.map((each) => [keyOfPosition(each), each]))) {
      const view = await this.#views.of(position.stream);
      const recorded = recordedIn(recordsAt.get(key) ?? []);
      const others = view ? await this.#unrecordedAt(view, position, run, recorded) : [];
      for (const each of [...recorded, ...others]) {
        const end = endOf(each.records);
        deliveries.push({ ...each, ...(end ? { state: end } : await this.#stateNow(view, each)) });
      }
    }
    const joined = joinContinuations(deliveries.sort(inOrderOfArrival));
    const all = await withScheduled(this.#store, run, joined, event);

    // Another namespace's records were needed until now, as they name the events that it passed on.
    const isSeen = ({ reader }: Pick<Delivery, "reader">): boolean =>
      mayUseNamespace(this.#views, reader.namespace);
    return { run, records: records.filter(isSeen), deliveries: all.filter(isSeen) };
  }

  /** The readers that an event is for, and that have no record of it. */
  async #unrecordedAt(
    view: StreamView,
    { sequence }: Position,
    run: string,
    recorded: readonly Recorded[],
  ): Promise<Recorded[]> {
    const known = new Set(recorded.map(({ reader }) => reader.uid));
    const candidates = [...view.readers.values()].filter(
      (reader) => !known.has(reader.uid) && (known.size === 0 || isShared(reader)),
    );
    const message = candidates.length > 0 && (await this.#store.channels.get(view.id, sequence));
    if (!message || this.#store.runs.of(view.id, message) !== run) return [];

    const { storedAtMs } = message;
    return candidates.flatMap((reader) => {
      const consumer = view.consumers.get(reader.uid);
      // A consumer starts with the events that come after it, unless it was lost and restored.
      const isEarlier =
        consumer && storedAtMs < consumer.createdMs && sequence <= consumer.deliveredUpTo;
      if (consumer === undefined || isEarlier || !isFor(reader, message)) return [];
      return { reader: recordedReaderOf(reader), sequence, storedAtMs, records: [] };
    });
  }

  async #stateNow(
    view: StreamView | undefined,
    delivery: Recorded,
  ): Promise<Pick<Delivery, "state" | "retry">> {
    const { reader, sequence } = delivery;
    const consumer = view?.consumers.get(reader.uid);
    const withdrawal = this.#store.withdrawals.testFor(reader.stream, reader.uid)(delivery);
    if (!view || !consumer || withdrawal === "withdrawn") return { state: "finished" };
    if (sequence > consumer.deliveredUpTo) return { state: unansweredState(delivery) };
    if (sequence <= consumer.ackedUpTo) return { state: "finished" };

    const unfinished = await this.#views.unfinishedAt(view, consumer);
    if (messageStateOf(sequence, unfinished) === "acknowledged") return { state: "finished" };
    const retry = pendingRetryOf(unfinished, sequence);
    if (retry) return { state: "retrying", retry };
    return { state: unfinished.held.get(sequence)?.isBusy === false ? "waiting" : "inProgress" };
  }
}

/** An event comes to a Broker's router before it comes to any Trigger. */
function inOrderOfArrival(a: Delivery, b: Delivery): number {
  return a.storedAtMs - b.storedAtMs || Number(hasRouter(b.reader)) - Number(hasRouter(a.reader));
}

/** The consumer was read before it delivered this event, but a record may be newer than that. */
function unansweredState({ records }: Recorded): Delivery["state"] {
  return records.some(({ outcome }) => outcome === "retried") ? "retrying" : "waiting";
}

/** The deliveries that the records of one event tell of. */
function recordedIn(records: readonly HistoryRecord[]): Recorded[] {
  return [...groupBy(records, ({ reader }) => reader.uid).values()].map((own) => {
    const { reader, sequence, storedAtMs } = own.at(-1) as HistoryRecord;
    return { reader, sequence, storedAtMs, records: own };
  });
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    groups.set(keyOf(item), group);
    group.push(item);
  }
  return groups;
}
