import type { OverviewEntry } from "@millrace/api";
import { displayName, problemText } from "@millrace/model";
import { printable, shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { serverNow } from "../gateway/clock.ts";
import { usePoll } from "../gateway/polling.ts";
import { NO_TREND, type Trend, Trends } from "../health/trend.ts";
import { rankOf, type Trouble, troublesOf, worstOf } from "../health/troubles.ts";
import { hrefOf, pathOf } from "../navigation/hash-route.ts";
import { Ago, Command, Empty, Heading, Loading, Pill } from "../parts/basics.tsx";
import { NameLink } from "../parts/names.tsx";
import { useFilter, usePages } from "../parts/paging.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { andScheduled, counted, formatCount, rateText } from "../text/wording.ts";

interface Row {
  readonly entry: OverviewEntry;
  readonly trend: Trend;
  readonly troubles: readonly Trouble[];
}

const amount = (value: number, tone?: string): VNode => (
  <span class={value === 0 ? "dim" : tone}>{formatCount(value)}</span>
);

const SCHEDULED: Column<Row> = {
  head: "Scheduled",
  style: "number",
  cell: ({ entry }) => amount(entry.scheduled ?? 0, "calm"),
};

const COLUMNS: readonly Column<Row>[] = [
  { head: "Name", style: "main", cell: ({ entry }) => <NameLink of={entry} /> },
  {
    head: "State",
    cell: ({ entry, troubles }) => <Pill state={worstOf(troubles, entry.isPaused)} />,
  },
  { head: "Events/s", style: "number", cell: ({ trend }) => rateText(trend.rate) },
  { head: "Waiting", style: "number", cell: ({ entry }) => amount(entry.backlog) },
  SCHEDULED,
  { head: "Dead", style: "number", cell: ({ entry }) => amount(entry.deadLetters, "bad") },
];

export function OverviewView(): VNode {
  const [trends] = useState(() => new Trends());
  const reading = usePoll(async (client) => {
    const { entries } = await client.overview();
    const byPath = trends.record(
      entries.map((each) => [pathOf(each), { counter: each.accepted, backlog: each.backlog }]),
    );
    return entries.map((entry): Row => {
      const trend = byPath.get(pathOf(entry)) ?? NO_TREND;
      return { entry, trend, troubles: troublesOf(entry, trend, serverNow()) };
    });
  });

  const rows = reading.value;
  if (rows?.length) return <Mesh rows={rows} />;
  return (
    <>
      <Heading title="Overview" />
      {rows ? (
        <Empty title="Nothing runs here yet">
          <p>Apply a flow from its file, and it appears here.</p>
          <Command words={["apply", "-f", "flow.yaml"]} />
        </Empty>
      ) : (
        <Loading reading={reading} />
      )}
    </>
  );
}

function Mesh({ rows }: { rows: readonly Row[] }): VNode {
  const troubled = rows
    .filter(({ troubles }) => troubles.length > 0)
    .sort((a, b) => rankOf(a.troubles) - rankOf(b.troubles));
  const [cards, cardPager] = usePages(troubled, 6, "what needs attention");

  const living = rows.filter(({ entry }) => !entry.isGone);
  const [matches, filter, typed] = useFilter(
    living,
    ({ entry }) => `${displayName(entry)} ${entry.namespace}`,
    "Filter by name or namespace",
  );
  const [page, pager] = usePages(matches, 25, "everything", typed);
  const sum = (field: "backlog" | "scheduled" | "deadLetters"): number =>
    rows.reduce((total, { entry }) => total + (entry[field] ?? 0), 0);
  const hasWaits = rows.some(({ entry }) => entry.scheduled !== undefined);
  const verb = troubled.length === 1 ? "needs" : "need";
  const title =
    troubled.length === 0
      ? "All is well"
      : `${formatCount(troubled.length)} of ${formatCount(rows.length)} ${verb} attention`;

  return (
    <>
      <Heading title={title}>
        <p class="below">
          {troubled.length === 0 && "Everything is Ready and delivering. "}
          {counted(sum("backlog"), "event")} waiting{andScheduled(sum("scheduled"))},{" "}
          {counted(sum("deadLetters"), "dead letter")}.
        </p>
      </Heading>
      {cards.length > 0 && (
        <section class="stack" aria-label="What needs attention">
          {cards.map((row) => (
            <TroubleCard key={pathOf(row.entry)} row={row} />
          ))}
          {cardPager}
        </section>
      )}
      <section class="card stack">
        <div class="spread">
          <h2>Everything</h2>
          {filter}
        </div>
        <Table
          label="Everything"
          columns={COLUMNS.filter((column) => hasWaits || column !== SCHEDULED)}
          rows={page}
          keyOf={(row) => pathOf(row.entry)}
        />
        {page.length === 0 && <p class="dim">Nothing matches.</p>}
        {pager}
        <Command words={["get", "-A"]} />
      </section>
    </>
  );
}

function TroubleCard({ row: { entry, troubles } }: { row: Row }): VNode {
  return (
    <article class={`card trouble ${worstOf(troubles, entry.isPaused).tone}`}>
      <h2>
        <NameLink of={entry} to={entry.isGone ? { view: "dead", of: entry } : undefined} />
      </h2>
      <ul>
        {troubles.map(({ at, text, suggestion, since, route, ...state }) => (
          <li>
            <a href={route && hrefOf(route)}>
              <Pill state={state} />{" "}
              <span>
                {at && <strong>{at}: </strong>}
                {shorten(printable(suggestion ? problemText(suggestion) : text), 200)}
              </span>{" "}
              {since && <Ago time={since} />}
            </a>
          </li>
        ))}
      </ul>
    </article>
  );
}
