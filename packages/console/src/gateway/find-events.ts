import type { Client, Finding, OnProgress, OverviewEntry } from "@millrace/api";
import { type ResourceName, sameName } from "@millrace/model";
import type { Lookup } from "../navigation/run-search.ts";

export interface Match extends Finding {
  readonly home: ResourceName;
}

/** One reading of all the waiting events and dead letters of one flow, Channel or Broker. */
export interface Scan {
  readonly home: ResourceName;
  readonly field: string;
  readonly value: string;
  readonly size: number;
}

/**
 * History has all of a backlog while it is on. So then only dead letters and scheduled events, which
 * can outlast it, call for a scan.
 */
export function scansOf(
  lookups: readonly Lookup[],
  entries: readonly OverviewEntry[],
  isHistoryOff: boolean,
): Scan[] {
  return lookups.flatMap(({ field, value, of }) => {
    if (field === undefined || value === undefined) return [];
    const inScope = entries.filter((entry) => of === undefined || sameName(entry, of));
    // A link can name a Trigger or a Subscription, which the overview does not list.
    if (of && inScope.length === 0) return [{ home: of, field, value, size: 0 }];
    return inScope
      .filter(
        ({ backlog, scheduled = 0, deadLetters }) =>
          deadLetters + scheduled > 0 || (isHistoryOff && backlog > 0),
      )
      .map(({ kind, namespace, name, backlog, scheduled = 0, deadLetters }) => ({
        home: { kind, namespace, name },
        field,
        value,
        size: backlog + scheduled + deadLetters,
      }));
  });
}

export function sizeOf(scans: readonly Scan[]): number {
  return scans.reduce((sum, { size }) => sum + size, 0);
}

/** Where matching events wait or are dead. It needs no history, but reads every such event. */
export async function* findEvents(
  client: Client,
  scans: readonly Scan[],
  onProgress: OnProgress,
): AsyncGenerator<Match> {
  const total = sizeOf(scans);
  let before = 0;
  for (const { home, field, value, size } of scans) {
    const report: OnProgress = (own) =>
      onProgress(scans.length === 1 ? own : { done: before + own.done, total });
    for await (const finding of client.find({ ...home, where: [{ field, value }] }, report)) {
      yield { ...finding, home };
    }
    before += size;
    onProgress({ done: before, total });
  }
}
