import type { RunListResult, RunQuery, RunSummary } from "@millrace/api";
import { where } from "@millrace/events";
import { mapConcurrently, type Store } from "@millrace/store";
import type { Job } from "../http/lines.ts";
import { eventMatching } from "../queries/stored-events.ts";
import type { CallerScope } from "../resources/read/lookup.ts";
import { reachOf } from "./reach.ts";
import { runStateOf, type Trace } from "./runs/delivery.ts";
import { messageOf, summaryOf } from "./runs/summary.ts";
import { Tracer } from "./runs/tracer.ts";
import { type Hit, newestFirst } from "./search/hits.ts";
import { sourcesFor } from "./search/plan.ts";
import { searchScopeOf } from "./search/scope.ts";
import { Views } from "./views.ts";

/** Runs are traced in groups, since one pass over the index serves a whole group. */
const GROUP_MAX = 500;

/** Sends the runs that match a query, the newest first. */
export async function listRuns(
  store: Store,
  query: RunQuery & CallerScope,
  job: Job<RunSummary>,
): Promise<RunListResult> {
  await store.sync();
  const views = new Views(store, query.namespaces);
  const scope = searchScopeOf(store, query);
  const tracer = new Tracer(views);
  const logStartMs = await store.historyReader.keptSinceMs();
  const isWanted = (trace: Trace): boolean =>
    trace.deliveries.some(({ reader }) => scope.includes(reader)) &&
    (query.state === undefined || runStateOf(trace) === query.state);

  const listed = new Set<string>();
  const hits = newestFirst(await sourcesFor(views, scope, query, job));
  let hasMore = false;
  search: for await (const group of inGroups(hits, query.limit + 1)) {
    const unlisted = group.filter(({ run }) => !listed.has(run));
    const matches = await distinctMatches(store, query, unlisted);
    const traces = await tracer.trace(matches.map((event) => ({ run: event.run, event })));
    for (const trace of traces.filter(isWanted).sort((a, b) => startOf(b) - startOf(a))) {
      const summary = await summaryOf(views, trace, logStartMs);
      if (summary === undefined) continue;
      hasMore = listed.size === query.limit;
      if (hasMore) break search;
      listed.add(trace.run);
      await job.send(summary);
    }
    job.advance(0);
  }

  const { keptSince, off } = await reachOf(store, await views.all(scope.streams), query.since);
  // A list that ends at its limit has not reached back, unless it was asked to.
  return { hasMore, off, keptSince: hasMore && query.since === undefined ? undefined : keptSince };
}

function startOf({ deliveries }: Trace): number {
  return deliveries[0]?.storedAtMs ?? 0;
}

/** Hits that come in quick succession are gathered. Each group may be twice as large as the last. */
async function* inGroups(lists: AsyncIterable<Hit[]>, firstSize: number): AsyncGenerator<Hit[]> {
  let size = Math.min(firstSize, GROUP_MAX);
  let group: Hit[] = [];
  for await (const hits of lists) {
    for (const hit of hits) {
      if (group.push(hit) < size) continue;
      yield group;
      group = [];
      size = Math.min(size * 2, GROUP_MAX);
    }
  }
  if (group.length > 0) yield group;
}

/** One hit for each run, leaving out those where the index was wrong or the event is gone. */
async function distinctMatches(
  store: Store,
  query: RunQuery,
  hits: readonly Hit[],
): Promise<Hit[]> {
  const tests = query.where?.length ? where(query.where) : undefined;
  const matching = new Set<string>();
  await mapConcurrently(hits, async (hit) => {
    if (matching.has(hit.run)) return;
    if (tests && hit.isUnchecked) {
      const message = await messageOf(store, hit.run, hit);
      if (message === undefined || !eventMatching(store, message, tests)) return;
    }
    matching.add(hit.run);
  });
  return hits.filter(({ run }) => matching.delete(run));
}
