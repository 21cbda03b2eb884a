import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import type { Match } from "../../gateway/find-events.ts";
import { MAX_MATCHES } from "../../gateway/search-runs.ts";
import { hrefOf, stepRoute } from "../../navigation/hash-route.ts";
import { counted, errorText, placeText } from "../../text/wording.ts";
import { Pill } from "../basics.tsx";
import { Namespace } from "../names.tsx";
import { usePages } from "../paging.tsx";
import { type Column, Table } from "../table.tsx";
import { UndoPill } from "../undo.tsx";

const STATES = {
  waiting: "Waiting",
  inProgress: "In a call, or due for a retry",
  uncertain: "Waiting or done",
  scheduled: "Scheduled",
  dead: "Dead",
} as const;

const COLUMNS: readonly Column<Match>[] = [
  {
    head: "Event",
    style: "main",
    cell: ({ id, type, run, deadLetter }) => (
      <>
        {/* A waiting event always has a timeline, but a dead letter outlasts its own. */}
        {run === undefined || deadLetter ? (
          <strong>{shorten(id, 128)}</strong>
        ) : (
          <a class="name" href={hrefOf({ view: "run", run })}>
            {shorten(id, 128)}
          </a>
        )}
        <span class="dim second">{shorten(type, 100)}</span>
      </>
    ),
  },
  {
    head: "At",
    style: "wide",
    cell: (match) => (
      <>
        <a href={hrefOf(stepRoute(match, match.home))}>{placeText(match)}</a>
        <Namespace of={match} />
      </>
    ),
  },
  {
    head: "State",
    style: "wide",
    cell: ({ state, deadLetter }) =>
      deadLetter ? (
        <>
          <Pill state={{ tone: "bad", label: errorText(deadLetter) }} />{" "}
          <UndoPill undo={deadLetter.undo} />{" "}
          <a href={hrefOf({ view: "letter", id: deadLetter.id })}>dead letter {deadLetter.id}</a>
        </>
      ) : (
        <Pill state={{ tone: state === "scheduled" ? "calm" : "warn", label: STATES[state] }} />
      ),
  },
];

/** The waiting events and dead letters that a search found outside the runs that it lists. */
export function MatchTable({ matches }: { matches: readonly Match[] }): VNode {
  const [page, pager] = usePages(matches, 25, "matches");
  return (
    <section class="card stack">
      <h2>
        Waiting or dead at {matches.length === MAX_MATCHES && "at least "}
        {counted(matches.length, "place")}
      </h2>
      <p class="dim">These are kept whatever their age, and are in no run that is listed here.</p>
      <Table
        label="Matches"
        columns={COLUMNS}
        rows={page}
        keyOf={(match) => JSON.stringify(match)}
      />
      {pager}
    </section>
  );
}
