import {
  ApiError,
  type Client,
  type OnProgress,
  type Reach,
  type RunSummary,
  type Timeline,
} from "@millrace/api";
import { historySpecOf, nameOf } from "@millrace/model";
import { dataPaths } from "../event-data/data-paths.ts";
import {
  type Index,
  type Lookup,
  lookupsOf,
  queryOf,
  RUN_FIELD,
  type RunSearch,
} from "../navigation/run-search.ts";
import { serverNow } from "./clock.ts";
import { findEvents, type Match, scansOf, sizeOf } from "./find-events.ts";

/** What a search has found so far. */
export interface Found extends Reach {
  /** The newest first. */
  readonly runs: readonly RunSummary[];
  readonly hasMore: boolean;
  /** Waiting events and dead letters that belong to none of `runs`. */
  readonly matches: readonly Match[];
  /** The fields that were searched. */
  readonly fields: readonly string[];
  /** The waiting events and dead letters were not read, since there are so many. */
  readonly isScanSkipped?: boolean;
  /** If a value with no field was found nowhere, the paths that recent events have. */
  readonly otherPaths?: readonly string[];
}

/** How much work a search may do. */
export interface Depth {
  readonly limit: number;
  /** Reads the waiting events and dead letters, however many there are. */
  readonly scansAll?: boolean;
}

export const NOTHING_FOUND: Found = { runs: [], hasMore: false, matches: [], fields: [] };
export const MAX_MATCHES = 1_000;
/** Up to this many waiting events and dead letters are read even though runs were found. */
const QUICK_SCAN_SIZE = 10_000;
const SAMPLED_RUNS = 20;
const PATHS_OFFERED = 12;

export async function readIndexes(client: Client): Promise<Index[]> {
  const summaries = await client.summaries({});
  return summaries.flatMap(({ resource }) => {
    const paths = historySpecOf(resource)?.index ?? [];
    return paths.length > 0 ? [{ of: nameOf(resource), paths }] : [];
  });
}

/** Resolves to null if nothing of the run is kept, or if `run` is not spelled as a run's id. */
export async function readTimeline(client: Client, run: string): Promise<Timeline | null> {
  try {
    return await client.timeline(run);
  } catch (error) {
    if (error instanceof ApiError && [400, 404].includes(error.code)) return null;
    throw error;
  }
}

function later(a: string | undefined, b: string | undefined): string | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  return Date.parse(a) > Date.parse(b) ? a : b;
}

/** One search. It reports each finding at once, so that a search that is stopped keeps them. */
export class RunSearcher {
  readonly #client: Client;
  readonly #onFound: (found: Found) => void;
  readonly #onProgress: OnProgress;
  #found = NOTHING_FOUND;

  constructor(client: Client, onFound: (found: Found) => void, onProgress: OnProgress) {
    this.#client = client;
    this.#onFound = onFound;
    this.#onProgress = onProgress;
  }

  async search(search: RunSearch, depth: Depth): Promise<Found> {
    const isBare = search.value !== undefined && search.field === undefined;
    const lookups = lookupsOf(search, isBare ? await readIndexes(this.#client) : []);
    this.#update({ fields: [...new Set(lookups.flatMap(({ field }) => field ?? []))] });
    for (const lookup of lookups) await this.#lookUp(lookup, search, depth.limit);
    await this.#scan(lookups, search, depth);
    const { runs, matches } = this.#found;
    if (isBare && runs.length + matches.length === 0) await this.#offerPaths(search);
    return this.#found;
  }

  #update(change: Partial<Found>): void {
    this.#found = { ...this.#found, ...change };
    this.#onFound(this.#found);
  }

  async #lookUp(lookup: Lookup, search: RunSearch, limit: number): Promise<void> {
    if (lookup.field === RUN_FIELD && lookup.value !== undefined) {
      const timeline = await readTimeline(this.#client, lookup.value);
      if (timeline) this.#addRun(timeline, limit);
      return;
    }
    const query = queryOf(lookup, search, limit, serverNow());
    const onRun = (run: RunSummary): void => this.#addRun(run, limit);
    const { hasMore, keptSince, off } = await this.#client.listRuns(query, onRun, this.#onProgress);
    const before = this.#found;
    this.#update({
      hasMore: before.hasMore || hasMore,
      keptSince: later(before.keptSince, keptSince),
      off: before.off ?? off,
    });
  }

  #addRun(run: RunSummary, limit: number): void {
    const { runs, hasMore } = this.#found;
    if (runs.some((each) => each.run === run.run)) return;
    const all = [...runs, run].toSorted((a, b) => Date.parse(b.started) - Date.parse(a.started));
    this.#update({ runs: all.slice(0, limit), hasMore: hasMore || all.length > limit });
  }

  /** Dead letters outlast history, and they and waiting events are there even if it is off. */
  async #scan(
    lookups: readonly Lookup[],
    { state, value }: RunSearch,
    depth: Depth,
  ): Promise<void> {
    const canMatch = state === undefined || state === "running" || state === "dead";
    if (value === undefined || !canMatch) return;
    const { entries } = await this.#client.overview();
    const ofEvents = lookups.filter(({ field }) => field !== RUN_FIELD);
    const { runs, off } = this.#found;
    const scans = scansOf(ofEvents, entries, off !== undefined);
    const isNeeded = depth.scansAll || runs.length === 0 || off !== undefined;
    if (!isNeeded && sizeOf(scans) > QUICK_SCAN_SIZE) {
      this.#update({ isScanSkipped: true });
      return;
    }

    const listed = new Set<string | undefined>(runs.map(({ run }) => run));
    const seen = new Set<string>();
    for await (const match of findEvents(this.#client, scans, this.#onProgress)) {
      const isOfState = state === undefined || (state === "dead") === (match.state === "dead");
      // An event whose id and subject are the same is found twice.
      const key = JSON.stringify(match);
      if (!isOfState || listed.has(match.run) || seen.has(key)) continue;
      seen.add(key);
      this.#update({ matches: [...this.#found.matches, match] });
      if (seen.size === MAX_MATCHES) return;
    }
  }

  async #offerPaths({ of }: RunSearch): Promise<void> {
    const paths: string[] = [];
    await this.#client.listRuns({ ...of, limit: SAMPLED_RUNS }, ({ eventJson }) => {
      paths.push(...dataPaths(eventJson).slice(0, PATHS_OFFERED));
    });
    // A path that one resource indexes may still be unindexed, and so unsearched, in another.
    const searched = of === undefined ? [] : this.#found.fields;
    const others = [...new Set(paths)].filter((path) => !searched.includes(path));
    this.#update({ otherPaths: others.slice(0, PATHS_OFFERED) });
  }
}
