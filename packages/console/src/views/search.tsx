import type { Client, Finding, OnProgress, OverviewEntry } from "@millrace/api";
import { displayName, type ResourceName } from "@millrace/model";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useHeartbeat, useRead } from "../gateway/polling.ts";
import { useTask } from "../gateway/task.ts";
import { hrefOf, pathOf, readPath, type Search, stepRoute } from "../navigation/hash-route.ts";
import { Action, Command, Empty, Heading, Pill, TaskStatus } from "../parts/basics.tsx";
import { Namespace } from "../parts/names.tsx";
import { usePages } from "../parts/paging.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { named, type Words } from "../text/commands.ts";
import { counted, errorText, formatCount, placeText } from "../text/wording.ts";

interface Match extends Finding {
  readonly home: ResourceName;
  readonly number: number;
}

const MAX_MATCHES = 1_000;
const COMMANDS_SHOWN = 3;

const STATES = {
  waiting: "Waiting",
  inProgress: "In a call, or due for a retry",
  uncertain: "Waiting or done",
  dead: "Dead",
} as const;

const COLUMNS: readonly Column<Match>[] = [
  {
    head: "Event",
    style: "main",
    cell: ({ id, type }) => (
      <>
        <strong>{shorten(id, 128)}</strong>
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
          <a href={hrefOf({ view: "letter", id: deadLetter.id })}>dead letter {deadLetter.id}</a>
        </>
      ) : (
        <Pill state={{ tone: "warn", label: STATES[state] }} />
      ),
  },
];

export function SearchView({ search }: { search: Search }): VNode {
  const entries = useRead((client) => client.overview()).value?.entries ?? [];
  useHeartbeat();
  const [draft, setDraft] = useState(search);
  const task = useTask<Match[]>();
  const run = (): void => task.run((client, onProgress) => find(client, search, onProgress));

  const href = hrefOf({ ...search, view: "search" });
  useEffect(() => {
    setDraft(search);
    if (search.value) run();
    else task.reset();
  }, [href]);
  const submit = (event: Event): void => {
    event.preventDefault();
    // An id that is pasted from a log or a terminal often brings white space along.
    const wanted = hrefOf({ ...draft, value: draft.value?.trim(), view: "search" });
    if (wanted === href) run();
    else location.assign(wanted);
  };

  const { field = "id", value = "", of } = draft;
  const wordsFor = (place: ResourceName): Words => [
    "find",
    ...named(place),
    "--where",
    `${field}=${value.trim() || "VALUE"}`,
  ];
  const [first, ...others] = of ? [of] : holders(entries);
  const example = first ?? entries[0] ?? { kind: "Sequence", namespace: "default", name: "NAME" };

  return (
    <>
      <Heading title="Search">
        <p class="below">
          Finds where an event waits or is dead. Delivered events are not searched.
        </p>
      </Heading>
      <form class="card stack" role="search" onSubmit={submit}>
        <div class="fields">
          <label>
            By
            <select
              value={field}
              onChange={({ currentTarget }) =>
                setDraft({ ...draft, field: currentTarget.value === "id" ? "id" : "subject" })
              }
            >
              <option value="id">Event id</option>
              <option value="subject">Subject</option>
            </select>
          </label>
          <label class="grow">
            That is exactly
            <input
              required
              value={value}
              onInput={({ currentTarget }) => setDraft({ ...draft, value: currentTarget.value })}
            />
          </label>
          <label>
            Where
            <select
              value={of ? pathOf(of) : ""}
              onChange={({ currentTarget }) =>
                setDraft({ ...draft, of: readPath(currentTarget.value) })
              }
            >
              <option value="">Everywhere</option>
              {entries.map((entry) => (
                <option value={pathOf(entry)}>
                  {displayName(entry)} in {entry.namespace}
                </option>
              ))}
            </select>
          </label>
        </div>
        <Action words={wordsFor(example)} isPrimary isRepeatable>
          Search
        </Action>
        {others.slice(0, COMMANDS_SHOWN - 1).map((place) => (
          <Command words={wordsFor(place)} />
        ))}
        {others.length >= COMMANDS_SHOWN && (
          <p class="dim">
            And so on, for each of the {formatCount(others.length + 1)} that hold events.
          </p>
        )}
      </form>
      <TaskStatus task={task} doing="Searching" />
      <div role="status">{task.result && <Matches matches={task.result} />}</div>
    </>
  );
}

function holders(entries: readonly OverviewEntry[]): OverviewEntry[] {
  return entries.filter(({ backlog, deadLetters }) => backlog + deadLetters > 0);
}

/** Searches one flow, Channel or Broker at a time, since each search reads all of its events. */
async function find(client: Client, search: Search, onProgress: OnProgress): Promise<Match[]> {
  const { field = "id", value = "", of } = search;
  const places = of
    ? [{ ...of, backlog: 0, deadLetters: 0 }]
    : holders((await client.overview()).entries);
  const total = places.reduce((sum, each) => sum + each.backlog + each.deadLetters, 0);
  const matches: Match[] = [];
  let before = 0;
  for (const { kind, namespace, name, backlog, deadLetters } of places) {
    const home = { kind, namespace, name };
    const report: OnProgress = (own) => onProgress(of ? own : { done: before + own.done, total });
    for await (const finding of client.find({ ...home, where: [{ field, value }] }, report)) {
      if (matches.push({ ...finding, home, number: matches.length }) === MAX_MATCHES)
        return matches;
    }
    before += backlog + deadLetters;
    onProgress({ done: before, total });
  }
  return matches;
}

function Matches({ matches }: { matches: readonly Match[] }): VNode {
  const [page, pager] = usePages(matches, 25, "matches");
  if (matches.length === 0) {
    return (
      <Empty title="No such event waits or is dead">
        <p>If it was accepted, it has been delivered, stopped by a step, or purged.</p>
      </Empty>
    );
  }
  const isCut = matches.length === MAX_MATCHES;
  return (
    <section class="card stack">
      <h2>
        Found at {isCut ? "at least " : ""}
        {counted(matches.length, "place")}
      </h2>
      <Table label="Matches" columns={COLUMNS} rows={page} keyOf={({ number }) => String(number)} />
      {pager}
    </section>
  );
}
