import type { Detail } from "@millrace/model";
import { printable } from "@millrace/model/text";

export type Row = readonly [label: string, text: string];

export function labelled(label: string, lines: readonly string[]): Row[] {
  return lines.map((line, index) => [index === 0 ? label : "", line]);
}

export function detailRows(details: readonly Detail[]): Row[] {
  return details.flatMap(({ label, lines }) => labelled(label, lines.map(printable)));
}
