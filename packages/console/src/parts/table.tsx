import type { ComponentChildren, VNode } from "preact";

export interface Column<Row> {
  readonly head: string;
  readonly cell: (row: Row) => ComponentChildren;
  /** `main` and `wide` each take a line of their own on a phone. */
  readonly style?: "main" | "wide" | "number";
}

interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
}

export function Table<Row>({ label, columns, rows, keyOf }: TableProps<Row>): VNode {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ head, style }) => (
            <th scope="col" class={style}>
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ head, style, cell }) => (
              <td class={style} data-head={head}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
