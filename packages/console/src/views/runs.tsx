import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useHeartbeat, useRead } from "../gateway/polling.ts";
import {
  type Depth,
  type Found,
  NOTHING_FOUND,
  RunSearcher,
  readIndexes,
} from "../gateway/search-runs.ts";
import { type Task, useTask } from "../gateway/task.ts";
import type { RunSearch } from "../navigation/run-search.ts";
import { hrefOf } from "../navigation/hash-route.ts";
import { Heading, Notice, TaskStatus } from "../parts/basics.tsx";
import { MatchTable } from "../parts/runs/match-table.tsx";
import { NoRuns } from "../parts/runs/no-runs.tsx";
import { RunTable } from "../parts/runs/run-table.tsx";
import { SearchForm } from "../parts/runs/search-form.tsx";
import { counted, fullSentence } from "../text/wording.ts";

const FIRST_DEPTH: Depth = { limit: 25 };
const MAX_RUNS = 400;

export function RunsView({ search }: { search: RunSearch }): VNode {
  const entries = useRead((client) => client.overview()).value?.entries ?? [];
  const indexes = useRead(readIndexes).value ?? [];
  useHeartbeat();
  const task = useTask<Found>();
  const [found, setFound] = useState(NOTHING_FOUND);
  const [depth, setDepth] = useState(FIRST_DEPTH);

  const start = (wanted: Depth): void => {
    // A search that only goes further keeps its rows in place until it has caught up with them.
    const shown = wanted === FIRST_DEPTH ? NOTHING_FOUND : found;
    const show = (next: Found): void =>
      setFound(next.runs.length < shown.runs.length ? shown : next);
    setDepth(wanted);
    setFound(shown);
    task.run((client, onProgress) =>
      new RunSearcher(client, show, onProgress).search(search, wanted),
    );
  };
  const href = hrefOf({ ...search, view: "runs" });
  useLayoutEffect(() => start(FIRST_DEPTH), [href]);
  const submit = (draft: RunSearch): void => {
    const wanted = hrefOf({ ...draft, view: "runs" });
    if (wanted === href) start(FIRST_DEPTH);
    else location.assign(wanted);
  };

  const { result } = task;
  const { runs, matches, hasMore, keptSince, off } = result ?? found;
  return (
    <>
      <Heading title="Runs">
        <p class="below">A run is one accepted event and all that followed from it.</p>
      </Heading>
      <SearchForm search={search} entries={entries} indexes={indexes} onSearch={submit} />
      <SearchStatus task={task} />
      {off !== undefined && <Notice tone="warn">{fullSentence(off)}</Notice>}
      {result && runs.length + matches.length === 0 && <NoRuns search={search} found={result} />}
      {runs.length > 0 && (
        <section class="card stack">
          <h2>{hasMore ? `The newest ${runs.length} runs` : counted(runs.length, "run")}</h2>
          <RunTable runs={runs} />
          {hasMore && depth.limit < MAX_RUNS && (
            <button
              type="button"
              class="button more"
              onClick={() => start({ ...depth, limit: depth.limit * 2 })}
            >
              Show older runs
            </button>
          )}
          {hasMore && runs.length >= MAX_RUNS && (
            <p class="dim">To see older runs, choose a time under When.</p>
          )}
        </section>
      )}
      {matches.length > 0 && <MatchTable matches={matches} />}
      {result?.isScanSkipped && (
        <button
          type="button"
          class="button more"
          onClick={() => start({ ...depth, scansAll: true })}
        >
          Look for older dead letters
        </button>
      )}
      {keptSince !== undefined && (
        <Notice tone="warn">
          History is complete only from{" "}
          <time dateTime={keptSince}>{new Date(keptSince).toLocaleString()}</time>. Runs that
          finished before then may be missing.
        </Notice>
      )}
    </>
  );
}

function SearchStatus({ task }: { task: Task<Found> }): VNode {
  const { isRunning, isStopped, progress, result } = task;
  return (
    <>
      <p class="unseen" role="status">
        {result && outcomeText(result)}
      </p>
      {isRunning ? (
        <div class="searching">
          {progress?.total ? (
            <TaskStatus task={task} doing="Searching" />
          ) : (
            <p class="progress">Searching…</p>
          )}
          <button type="button" class="button" onClick={task.stop}>
            Stop
          </button>
        </div>
      ) : (
        <TaskStatus task={task} doing="Searching" />
      )}
      {isStopped && <Notice tone="warn">You stopped the search, so there may be more.</Notice>}
    </>
  );
}

function outcomeText({ runs, matches }: Found): string {
  const others = matches.length > 0 ? `, and ${counted(matches.length, "other event")}` : "";
  return `Found ${counted(runs.length, "run")}${others}.`;
}
