/**
 * The records of history, and the batches in which they are stored. A record points at a stored
 * event and holds none of its data, so erasing an event leaves nothing of it here.
 */

import type { DeadReason, ResourceName } from "@millrace/model";
import type { Position } from "../publish/runs.ts";

/** A Subscription, a Trigger or a Broker's router. A record must outlive it, so it names it in full. */
export interface RecordedReader extends ResourceName {
  readonly uid: string;
  readonly step?: string;
  /** The stream that it reads. */
  readonly stream: string;
}

/** An event that an attempt stored in a channel. */
export interface Output extends Position {
  /** From a router: the name of the Trigger that this copy is for. */
  readonly trigger?: string;
}

/** Stored by position, so add only to the end. */
const OUTCOMES = [
  "delivered",
  "skipped",
  "stopped",
  "retried",
  "dead",
  // The rest are no attempts. A sink took the dead letter, or an operator stored the event again.
  "taken",
  "replayed",
  "resent",
  // A failure for good that makes no dead letter by itself: an undo follows, or it is one of several calls.
  "failed",
  // The step holds the event on purpose, and later has it back.
  "scheduled",
  "woken",
  // The step stored the event for itself again, to go on with its calls or its undo.
  "continued",
  // The dead letter that ends an undo.
  "undone",
  // An operator stored a dead letter's event again, to have its run undone.
  "undoing",
] as const;

export type RecordedOutcome = (typeof OUTCOMES)[number];

/** What only some records have. */
interface Particulars {
  readonly reason?: DeadReason;
  /** Millrace's own words on a failure. Text that could quote an event goes in `response`. */
  readonly note?: string;
  /** The sequence, in the log, of the message that holds the start of a failure's response. */
  readonly response?: number;
  /** The id of the dead letter that was made, taken or replayed. */
  readonly letter?: number;
  /** Set if this is about one of a step's several calls, and not about its event as a whole. */
  readonly call?: string;
  /** For `scheduled`: the event's sequence among the step's scheduled ones, and its time to go on. */
  readonly scheduled?: number;
  readonly dueMs?: number;
}

export interface HistoryRecord {
  readonly run: string;
  readonly reader: RecordedReader;
  /** The event's sequence in the reader's stream. Zero for `taken`. */
  readonly sequence: number;
  readonly storedAtMs: number;
  /** The attempt's number. Zero if this is no attempt. */
  readonly number: number;
  readonly timeMs: number;
  readonly durationMs: number;
  /** Zero if there was no response. */
  readonly code: number;
  readonly outcome: RecordedOutcome;
  /** The hashes of the event's indexed fields. */
  readonly keys: readonly number[];
  readonly outputs: readonly Output[];
  readonly particulars?: Particulars;
}

/** The fields of a record for which no call was made. */
export const NO_ATTEMPT = { number: 0, durationMs: 0, code: 0, keys: [], outputs: [] } as const;

type OutputRow = [stream: number, sequence: number, trigger?: string];

/** Readers and streams are given by their positions in the batch's lists. */
type Row = [
  run: string,
  reader: number,
  sequence: number,
  storedAtMs: number,
  number: number,
  sinceStoredMs: number,
  durationMs: number,
  code: number,
  outcome: number,
  keys: readonly number[],
  outputs: OutputRow[],
  particulars?: Particulars,
];

interface StoredBatch {
  readonly readers: readonly RecordedReader[];
  readonly streams: readonly string[];
  readonly rows: readonly Row[];
}

function positionIn<Item>(positions: Map<Item, number>, item: Item): number {
  if (!positions.has(item)) positions.set(item, positions.size);
  return positions.get(item) ?? 0;
}

/** Rows are turned into text in groups of this many, so that none lives long as objects. */
const ROWS_PER_GROUP = 32;

/** Encodes one batch, record by record. */
export class BatchEncoder {
  readonly #readers = new Map<RecordedReader, number>();
  readonly #streams = new Map<string, number>();
  /** The rows that are text already, in groups without their brackets. */
  readonly #groups: string[] = [];
  readonly #rows: Row[] = [];

  add(record: HistoryRecord): void {
    if (this.#rows.push(this.#rowOf(record)) === ROWS_PER_GROUP) this.#endGroup();
  }

  encode(): Uint8Array {
    this.#endGroup();
    const readers = JSON.stringify([...this.#readers.keys()]);
    const streams = JSON.stringify([...this.#streams.keys()]);
    const rows = this.#groups.join(",");
    return Buffer.from(`{"readers":${readers},"streams":${streams},"rows":[${rows}]}`);
  }

  #endGroup(): void {
    if (this.#rows.length === 0) return;
    this.#groups.push(JSON.stringify(this.#rows.splice(0)).slice(1, -1));
  }

  #rowOf(record: HistoryRecord): Row {
    const row: Row = [
      record.run,
      positionIn(this.#readers, record.reader),
      record.sequence,
      record.storedAtMs,
      record.number,
      record.timeMs - record.storedAtMs,
      record.durationMs,
      record.code,
      OUTCOMES.indexOf(record.outcome),
      record.keys,
      record.outputs.map((output) => this.#outputRowOf(output)),
    ];
    if (record.particulars) row.push(record.particulars);
    return row;
  }

  #outputRowOf({ stream, sequence, trigger }: Output): OutputRow {
    const position = positionIn(this.#streams, stream);
    return trigger === undefined ? [position, sequence] : [position, sequence, trigger];
  }
}

/** Anyone who may publish on the log's subject could store something else. That yields no records. */
export function decodeBatch(body: Uint8Array): HistoryRecord[] {
  try {
    const batch = JSON.parse(new TextDecoder().decode(body)) as StoredBatch;
    return batch.rows.map((row) => recordOf(row, batch)).filter((record) => record !== undefined);
  } catch {
    return [];
  }
}

function recordOf(row: Row, { readers, streams }: StoredBatch): HistoryRecord | undefined {
  const [
    run,
    readerAt,
    sequence,
    storedAtMs,
    number,
    sinceStoredMs,
    durationMs,
    code,
    outcomeAt,
    keys,
    outputRows,
    particulars,
  ] = row;
  const [reader, outcome] = [readers[readerAt], OUTCOMES[outcomeAt]];
  if (reader === undefined || outcome === undefined) return undefined;
  const outputs = outputRows.map(([streamAt, stored, trigger]) => ({
    stream: streams[streamAt] ?? "",
    sequence: stored,
    trigger,
  }));
  const timeMs = storedAtMs + sinceStoredMs;
  return {
    run,
    reader,
    sequence,
    storedAtMs,
    number,
    timeMs,
    durationMs,
    code,
    outcome,
    keys,
    outputs,
    particulars,
  };
}
