import { historyOfStream } from "@millrace/model";
import { type HistoryRecord, NO_ATTEMPT, type Store } from "@millrace/store";
import { type Reader, recordedReaderOf } from "../resources/read/readers.ts";

type Intervention = Pick<HistoryRecord, "run" | "sequence" | "outcome"> & Partial<HistoryRecord>;

/** Tells history what an operator has done to an event. Flush the log before reporting success. */
export function recordIntervention(store: Store, reader: Reader, intervention: Intervention): void {
  if (historyOfStream(reader.channelUid, store.resources).keepMs === 0) return;
  const timeMs = Date.now();
  store.historyWriter.add({
    ...NO_ATTEMPT,
    reader: recordedReaderOf(reader),
    storedAtMs: timeMs,
    timeMs,
    ...intervention,
  });
}
