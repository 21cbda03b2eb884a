import { stripVTControlCharacters } from "node:util";
import { dim } from "./style.ts";

const GAP = "   ";

function widthOf(cell: string): number {
  return stripVTControlCharacters(cell).length;
}

/** Lines with their columns aligned. Cells must already be printable, and may be coloured. */
export function align(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
    }
  }
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(pad).join(GAP).trimEnd());
}

export function table(heads: readonly string[], rows: readonly (readonly string[])[]): string {
  return align([heads.map((head) => dim(head)), ...rows]).join("\n");
}
