import { type AuditEntry, auditOutcome } from "@millrace/api";
import { printable } from "@millrace/model/text";
import { dim } from "../../terminal/style.ts";
import { alignWithin } from "../../terminal/table.ts";
import { fullTime } from "./time-text.ts";

const HEADS = ["TIME", "TOKEN", "VERB", "COUNT", "TARGET"];

/** The target comes last with its filter, since only that column can be long enough to wrap. */
export function auditTable(entries: readonly AuditEntry[], width: number): string {
  const rows = entries.map((entry) => cellsOf(entry).map((cell) => printable(cell)));
  return alignWithin(width, "", [HEADS.map((head) => dim(head)), ...rows])
    .flat()
    .join("\n");
}

function cellsOf(entry: AuditEntry): string[] {
  const { time, token, verb, target, filter, count, allowed, interrupted, requests } = entry;
  const note = interrupted || requests !== undefined ? `(${auditOutcome(entry)})` : undefined;
  const what = [target, filter, note].filter(Boolean).join(" ");
  return [fullTime(time), token, verb, allowed ? String(count) : "refused", what];
}
