import { describeRefusalCounts, type Refusal, type Refusals } from "@millrace/model";
import type { VNode } from "preact";
import { Ago } from "./basics.tsx";
import { type Column, Table } from "./table.tsx";

type Row = Refusal & { readonly key: string };

const COLUMNS: readonly Column<Row>[] = [
  { head: "Cause", cell: ({ cause }) => <strong class="whole">{cause}</strong> },
  { head: "Why", style: "wide", cell: ({ message }) => message },
  { head: "Refused", style: "number", cell: ({ time }) => <Ago time={time} /> },
];

/** Some providers never send a request again, so this may be the only sign of a missed event. */
export function RefusalsCard({ refusals }: { refusals: Refusals | undefined }): VNode {
  const rows = refusals?.latest.map((refusal, index) => ({ ...refusal, key: String(index) })) ?? [];
  return (
    <section class="card stack" aria-labelledby="refusals-title">
      <h2 id="refusals-title">Refused requests</h2>
      <p class="dim">It has refused {refusals ? describeRefusalCounts(refusals) : "none"}.</p>
      {rows.length > 0 && (
        <Table label="The latest refusals" columns={COLUMNS} rows={rows} keyOf={({ key }) => key} />
      )}
    </section>
  );
}
