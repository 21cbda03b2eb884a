import { type AuditEntry, auditOutcome, LARGEST_AUDIT_PAGE } from "@millrace/api";
import type { VNode } from "preact";
import { useHeartbeat, useRead } from "../gateway/polling.ts";
import { refresh } from "../gateway/session.ts";
import {
  Action,
  Address,
  Empty,
  Heading,
  Loading,
  Moment,
  Notice,
  Pill,
} from "../parts/basics.tsx";
import { useFilter, usePages } from "../parts/paging.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { formatCount, sentence } from "../text/wording.ts";

/** Entries have no id, and two can be alike in every field. */
type Row = AuditEntry & { readonly position: number };

const COLUMNS: readonly Column<Row>[] = [
  { head: "Time", cell: ({ time }) => <Moment time={time} /> },
  { head: "Token", cell: ({ token }) => <strong>{token}</strong> },
  { head: "Verb", cell: ({ verb }) => verb },
  {
    head: "Target",
    style: "wide",
    cell: ({ target, filter }) => (
      <>
        <Address text={target} />
        {filter && <code class="dim second">{filter}</code>}
      </>
    ),
  },
  { head: "Outcome", cell: (entry) => <Outcome entry={entry} /> },
  { head: "Count", style: "number", cell: ({ count }) => formatCount(count) },
];

function Outcome({ entry }: { entry: AuditEntry }): VNode {
  const tone = !entry.allowed ? "bad" : entry.interrupted ? "warn" : "good";
  return <Pill state={{ tone, label: sentence(auditOutcome(entry)) }} />;
}

function textOf(entry: AuditEntry): string {
  const { token, verb, target, filter, resources = [] } = entry;
  return [token, verb, target, filter, auditOutcome(entry), ...resources].join(" ");
}

export function AuditView(): VNode {
  const reading = useRead((client) => client.audit({ limit: LARGEST_AUDIT_PAGE }));
  useHeartbeat();
  const { entries = [], next, off } = reading.value ?? {};
  const rows = entries.map((entry, position) => ({ ...entry, position }));
  const [matches, filter, typed] = useFilter(rows, textOf, "Filter by token, verb or target");
  const [page, pager] = usePages(matches, 25, "entries", typed);

  return (
    <>
      <Heading title="Audit trail" />
      {reading.value === undefined && <Loading reading={reading} />}
      {off !== undefined && <Notice tone="warn">{sentence(off)}.</Notice>}
      {reading.value && off === undefined && entries.length === 0 && (
        <Empty title="No entries">
          <p>Each request that changes something, or is refused, is listed here for 90 days.</p>
        </Empty>
      )}
      {entries.length > 0 && (
        <section class="card stack">
          <div class="spread">
            <h2>Changes and refusals, the newest first</h2>
            {filter}
          </div>
          <Table
            label="Entries"
            columns={COLUMNS}
            rows={page}
            keyOf={({ position }) => String(position)}
          />
          {page.length === 0 && <p class="dim">Nothing matches.</p>}
          {pager}
          {next !== undefined && (
            <p class="dim">
              These are the newest {formatCount(entries.length)}. The command lists older ones too.
            </p>
          )}
          <Action words={["audit", "--since", "90d"]} isRepeatable onClick={refresh}>
            Read again
          </Action>
        </section>
      )}
    </>
  );
}
