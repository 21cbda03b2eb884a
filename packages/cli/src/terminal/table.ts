import { dim } from "./style.ts";
import { widthOf } from "./width.ts";
import { wrap } from "./wrap.ts";

const GAP = "   ";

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

/** Like `align`, after `indent`. The last column wraps under itself to keep within `width`. */
export function alignWithin(
  width: number,
  indent: string,
  rows: readonly (readonly string[])[],
): string[][] {
  // The mark keeps the padding before the last column from being trimmed.
  const leads = align(rows.map((row) => [...row.slice(0, -1), "|"]));
  return leads.map((marked, index) => {
    const lead = marked.slice(0, -1);
    const hang = indent + " ".repeat(widthOf(lead));
    return wrap(indent + lead, rows[index]?.at(-1) ?? "", hang, width).map((line) =>
      line.trimEnd(),
    );
  });
}

/** A table that cuts nothing: where it is too wide, each first cell gets a line of its own. */
export function tableWithin(
  width: number,
  heads: readonly string[],
  rows: readonly (readonly string[])[],
): string {
  const all = [heads.map((head) => dim(head)), ...rows];
  const lines = align(all);
  if (lines.every((line) => widthOf(line) <= width)) return lines.join("\n");
  const rests = alignWithin(
    width,
    "  ",
    all.map((row) => row.slice(1)),
  );
  return rests.flatMap((rest, index) => [all[index]?.[0], ...rest]).join("\n");
}
