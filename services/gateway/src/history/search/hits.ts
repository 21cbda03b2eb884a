import type { Position } from "@millrace/store";

/** A stored event through which a search has found a run. */
export interface Hit extends Position {
  readonly run: string;
  readonly storedAtMs: number;
  /** Hits are listed by this time, the newest first. */
  readonly timeMs: number;
  /** Set on a hit from the index, which only says that the event may match. */
  readonly isUnchecked?: boolean;
  /** The dead letter that the event became. It can outlive the event. */
  readonly letter?: number;
}

export interface Step {
  readonly hits: readonly Hit[];
  /** No later step of the same source has a hit newer than this. */
  readonly frontierMs: number;
}

/** Finds hits step by step, going back in time. It does no work until it is asked for a step. */
export interface HitSource {
  /** It has no hit newer than this. */
  readonly frontierMs: number;
  readonly steps: AsyncGenerator<Step>;
}

/**
 * Merges sources into lists of hits, the newest first. It always asks the source that may have the
 * newest hit, so a caller that stops early has read no stream further back than it needed.
 */
export async function* newestFirst(sources: readonly HitSource[]): AsyncGenerator<Hit[]> {
  const open = sources.map(({ frontierMs, steps }) => ({ frontierMs, steps }));
  const byFrontier = (): (typeof open)[number] | undefined =>
    open.sort((a, b) => a.frontierMs - b.frontierMs).at(-1);
  let found: Hit[] = [];
  try {
    for (let source = byFrontier(); source; source = byFrontier()) {
      const step = await source.steps.next();
      if (step.done) open.pop();
      else {
        source.frontierMs = step.value.frontierMs;
        found = found.concat(step.value.hits);
      }

      const settledMs = byFrontier()?.frontierMs ?? Number.NEGATIVE_INFINITY;
      const settled = found.filter(({ timeMs }) => timeMs >= settledMs);
      if (settled.length === 0) continue;
      found = found.filter(({ timeMs }) => timeMs < settledMs);
      yield settled.sort((a, b) => b.timeMs - a.timeMs || b.sequence - a.sequence);
    }
  } finally {
    await Promise.all(open.map(({ steps }) => steps.return(undefined)));
  }
}
