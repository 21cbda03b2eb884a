/** Chooses where a search gets its hits from. */

import type { RunQuery } from "@millrace/api";
import { type FieldTest, normalTest } from "@millrace/events";
import { isRouted, ownerOfStreamId, scheduledStreamIdOf, schedulingSteps } from "@millrace/model";
import {
  type HistoryRecord,
  INDEXED_ATTRIBUTES,
  keyOfOutcome,
  keyOfTest,
  mapConcurrently,
} from "@millrace/store";
import type { ProgressReporter } from "../../http/lines.ts";
import { unfinishedRanges } from "../../queries/message-state.ts";
import { mergeRanges, type Range, sizeOf } from "../../queries/stored-events.ts";
import { cutoffOf, rangeOf } from "../reach.ts";
import { type StreamView, streamsIn, type Views } from "../views.ts";
import type { HitSource } from "./hits.ts";
import type { SearchScope } from "./scope.ts";
import { indexSource, type Reading, streamSource } from "./sources.ts";

/** Dispatchers learn of an edit within two seconds. This allows for one that is slow, and for clocks. */
const EDIT_MARGIN_MS = 10_000;
/** Reading this many events is quicker than asking which of them are unfinished. */
const FEW_EVENTS = 2_000;

interface Plan {
  readonly readings: readonly Reading[];
  readonly lookup?: HitSource;
}

export async function sourcesFor(
  views: Views,
  scope: SearchScope,
  query: RunQuery,
  progress: ProgressReporter,
): Promise<HitSource[]> {
  const { readings, lookup } = await (query.where?.length
    ? planByFields(views, scope, query, query.where)
    : planByState(views, scope, query));
  const lookups = [lookup, overflowsIn(views, scope, query)].filter((each) => each !== undefined);
  // The consumers have been read. Whatever they had finished by then must now be in the log.
  if (lookups.length > 0) await views.store.dispatchers.ask({ kind: "flush" });

  const needed = [...readings, ...(await scheduledReadings(views, scope, query))].filter(
    ({ ranges }) => ranges.length > 0,
  );
  progress.begin(sizeOf(needed.flatMap(({ ranges }) => ranges)));
  const sources = needed.map((reading) => streamSource(views.store, reading, query, progress));
  return [...lookups, ...sources];
}

/** Other sources find a scheduled event by its past, unless history has let go of that. */
function scheduledReadings(views: Views, scope: SearchScope, query: RunQuery): Promise<Reading[]> {
  const steps = schedulingSteps(views.store.resources);
  const isWanted = query.state === undefined || query.state === "running";
  const streams = scope.streams.filter((id) => isWanted && steps.has(id)).map(scheduledStreamIdOf);
  return readingsOf(views, streams, query, async (view) => {
    const home = await views.of(ownerOfStreamId(view.id));
    const isAll = !home || (query.state === "running" && !query.where?.length);
    const until = isAll ? undefined : new Date(keptFromMs(home)).toISOString();
    return [await rangeOf(views.store, view, { until })];
  });
}

/** The time from which a stream still has its finished events. */
function keptFromMs(view: StreamView): number {
  const { messages, first_ts } = view.snapshot.info.state;
  return messages > 0
    ? Math.max(cutoffOf(view), Date.parse(first_ts)) + EDIT_MARGIN_MS
    : Date.now();
}

/** An event that was past a Trigger's `maxBacklog` is in no stream that the Trigger reads. */
function overflowsIn({ store }: Views, scope: SearchScope, query: RunQuery): HitSource | undefined {
  if (query.kind === undefined || !isRouted({ kind: query.kind })) return undefined;
  const isOwn = ({ reader, particulars }: HistoryRecord): boolean =>
    particulars?.reason === "overflow" && scope.includes(reader);
  return indexSource(store, keyOfOutcome("dead"), query, isOwn);
}

/** A run's state may be decided outside the scope, so the rare states are looked for more widely. */
async function planByState(views: Views, scope: SearchScope, query: RunQuery): Promise<Plan> {
  const { store } = views;
  const { state, namespace } = query;
  if (state === "dead" || state === "stopped" || state === "undone") {
    const lookup = indexSource(
      store,
      keyOfOutcome(state),
      query,
      ({ outcome }) => outcome === state,
    );
    return { readings: [], lookup };
  }
  if (state === "running") {
    const streams = streamsIn(store, namespace);
    return {
      readings: await readingsOf(views, streams, query, (view) => unfinishedIn(views, view)),
    };
  }
  const ranges = (view: StreamView): Promise<Range[]> => keptIn(views, view);
  return { readings: await readingsOf(views, scope.entries, query, ranges, scope.subjects) };
}

/** Asks the index for the test that most streams index, and reads whatever it does not cover. */
async function planByFields(
  views: Views,
  scope: SearchScope,
  query: RunQuery,
  tests: readonly FieldTest[],
): Promise<Plan> {
  const all = await views.all(scope.streams);
  const [best] = tests
    .map((test) => ({
      test,
      covered: all.filter((view) => indexedSinceMs(view, test) !== undefined),
    }))
    .sort((a, b) => b.covered.length - a.covered.length);

  async function toRead(view: StreamView): Promise<Range[]> {
    const sinceMs = best && indexedSinceMs(view, best.test);
    if (sinceMs === undefined) return keptIn(views, view);
    const earlier = await rangeOf(views.store, view, { until: new Date(sinceMs).toISOString() });
    // An event gets its first record with its first attempt.
    return [earlier, ...(await unfinishedIn(views, view, { exceptRetries: true }))];
  }

  const readings = await readingsOf(views, scope.streams, query, toRead, scope.subjects);
  if (!best?.covered.length) return { readings };
  const lookup = indexSource(views.store, keyOfTest(best.test), query, ({ reader }) =>
    scope.includes(reader),
  );
  return { readings, lookup };
}

/** The time from which a stream's events are indexed by a test's field. Undefined if they are not. */
function indexedSinceMs({ policy, home }: StreamView, test: FieldTest): number | undefined {
  if (policy.keepMs === 0) return undefined;
  const { field } = normalTest(test);
  if (INDEXED_ATTRIBUTES.includes(field)) return 0;
  const path = policy.index.find((each) => normalTest({ ...test, field: each }).field === field);
  if (path === undefined) return undefined;
  const added = home.indexedSince?.[path];
  return added === undefined ? 0 : Date.parse(added) + EDIT_MARGIN_MS;
}

/** The events that history keeps, and older ones that are unfinished. */
async function keptIn(views: Views, view: StreamView): Promise<Range[]> {
  const kept = await rangeOf(views.store, view, {}, cutoffOf(view));
  const isAll = kept.from <= view.snapshot.info.state.first_seq;
  return isAll ? [kept] : [kept, ...(await unfinishedIn(views, view))];
}

/** Ranges that hold all of a stream's unfinished events, and perhaps a few others. */
async function unfinishedIn(
  views: Views,
  view: StreamView,
  options?: { readonly exceptRetries: boolean },
): Promise<Range[]> {
  const last = view.snapshot.info.state.last_seq;
  const busy = view.snapshot.readers.filter(({ backlog }) => backlog > 0);
  const ranges = busy.map(async (consumer) =>
    last - consumer.ackedUpTo <= FEW_EVENTS
      ? [{ from: consumer.ackedUpTo + 1, to: last }]
      : unfinishedRanges(await views.unfinishedAt(view, consumer), last, options),
  );
  return (await Promise.all(ranges)).flat();
}

async function readingsOf(
  views: Views,
  streams: readonly string[],
  query: RunQuery,
  rangesIn: (view: StreamView) => Promise<Range[]>,
  subjects?: readonly string[],
): Promise<Reading[]> {
  const readings: Reading[] = [];
  await mapConcurrently(await views.all(streams), async (view) => {
    const bounds = await rangeOf(views.store, view, query);
    const within = (await rangesIn(view)).map(({ from, to }) => ({
      from: Math.max(from, bounds.from),
      to: Math.min(to, bounds.to),
    }));
    readings.push({ view, subjects, ranges: mergeRanges(within) });
  });
  return readings;
}
