import type { RunSummary } from "@millrace/api";
import { shorten } from "@millrace/model/text";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { previewOf } from "../../event-data/preview.ts";
import { RUN_LABELS } from "../../history/run-wording.ts";
import { hrefOf } from "../../navigation/hash-route.ts";
import { Ago, Pill } from "../basics.tsx";
import { NameLink } from "../names.tsx";
import { type Column, Table } from "../table.tsx";

const PREVIEW_LENGTH = 160;

const COLUMNS: readonly Column<RunSummary>[] = [
  { head: "Event", style: "main", cell: (run) => <EventCell run={run} /> },
  { head: "State", cell: ({ state }) => <Pill state={RUN_LABELS[state]} /> },
  { head: "Entered at", cell: ({ entry }) => <NameLink of={entry} /> },
  { head: "Started", style: "number", cell: ({ started }) => <Ago time={started} /> },
];

export function RunTable({ runs }: { runs: readonly RunSummary[] }): VNode {
  return (
    <div class="run-table">
      <Table label="Runs" columns={COLUMNS} rows={runs} keyOf={({ run }) => run} />
    </div>
  );
}

function EventCell({ run: { run, eventJson } }: { run: RunSummary }): VNode {
  // The table is drawn again for each run that is found, and an event can be a megabyte long.
  const { attributes, preview } = useMemo(() => previewOf(eventJson, PREVIEW_LENGTH), [eventJson]);
  const [title = run, ...others] = ["subject", "id", "type"].flatMap(
    (name) => attributes.get(name) ?? [],
  );
  return (
    <>
      <a class="name" href={hrefOf({ view: "run", run })}>
        {shorten(title, 100)}
      </a>{" "}
      <span class="dim">{others.map((text) => shorten(text, 64)).join(" · ")}</span>
      {preview && <code class="dim preview">{preview}</code>}
    </>
  );
}
