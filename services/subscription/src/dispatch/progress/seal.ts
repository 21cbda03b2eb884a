/** Fits a run's progress into the message of its event. */

import type { CloudEvent } from "@millrace/events";
import { KIB } from "@millrace/model";
import { INLINE_PROGRESS_BYTES, type RunProgress, type Store } from "@millrace/store";
import { finalFailure, type SendFailure } from "../failure/send-failure.ts";

type Sealer = Pick<Store, "runs" | "sizes">;

/** What a message has for its headers, beside the attributes. Small progress is one of those. */
const HEADER_BYTES = 16 * KIB;

export function tooMuchProgress(destination: string): SendFailure {
  const why =
    "the event and what the run must remember with it (results so far, and $result and $item " +
    "for each undo) are over the size limit (--max-event-bytes)";
  return finalFailure("expression", destination, 422, why);
}

/** Undefined if it does not fit beside the event. */
export function seal(
  { runs, sizes }: Sealer,
  run: string,
  progress: RunProgress,
  event: CloudEvent | undefined,
): Uint8Array | undefined {
  const sealed = runs.seal(run, progress);
  const room =
    sizes.messageBytes - sizes.attributeBytes - HEADER_BYTES - (event?.data?.length ?? 0);
  return sealed.length <= Math.max(room, INLINE_PROGRESS_BYTES) ? sealed : undefined;
}

/**
 * For a failure, which must be stored whatever its size. It first forgets which of the step's calls
 * have finished, so that a replay repeats them under their keys. It then forgets `$result` and `$item`
 * of the latest calls, so that each of those undos fails as a dead letter that names what is missing.
 */
export function sealWhatFits(
  store: Sealer,
  run: string,
  progress: RunProgress | undefined,
  event: CloudEvent | undefined,
): Uint8Array | undefined {
  if (progress === undefined) return undefined;
  let sealed = seal(store, run, progress, event);
  const { undoable = [] } = progress;
  for (let whole = undoable.length; sealed === undefined && whole >= 0; whole = fewer(whole)) {
    const kept = undoable.map((each, index) =>
      index < whole ? each : { ...each, item: undefined, result: undefined },
    );
    sealed = seal(store, run, { ...progress, finished: undefined, undoable: kept }, event);
  }
  return sealed;
}

function fewer(count: number): number {
  return count - Math.max(1, Math.floor(count / 4));
}
