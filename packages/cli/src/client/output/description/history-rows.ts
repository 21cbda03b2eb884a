import type { Description } from "@millrace/api";
import { formatDuration } from "@millrace/model";
import { printable } from "@millrace/model/text";
import type { Row } from "./rows.ts";

export function historyRows({ history }: Pick<Description, "history">): Row[] {
  if (history === undefined) return [];
  const { keepMs, index, off } = history;
  if (off !== undefined || keepMs === 0) return [["history", printable(off ?? "off")]];
  const fields = ["id", "subject", ...index].map(printable).join(", ");
  return [["history", `kept for ${formatDuration(keepMs)}; indexed by ${fields}`]];
}
