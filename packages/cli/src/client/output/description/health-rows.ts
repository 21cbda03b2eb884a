import type { Served, Summary } from "@millrace/api";
import { conditionOf, explanation, isReady } from "@millrace/model";
import { damageOf, holdOf, lastFailureOf } from "@millrace/operations";
import { bad, warn } from "../../../terminal/style.ts";
import { keepTogether } from "../../../terminal/wrap.ts";
import { labelled, type Row } from "./rows.ts";

export function heldRows({ status }: Served): Row[] {
  const lines = isReady(status) ? [] : explanation(conditionOf(status, "Ready") ?? {});
  return labelled("held by", lines.map(warn));
}

export function damageRows(summary: Summary): Row[] {
  const damage = damageOf(summary);
  return damage ? [["damaged", bad(damage)]] : [];
}

export function lastFailureRows(summary: Summary): Row[] {
  const note = lastFailureOf(summary);
  return note ? [["note", note]] : [];
}

export function deliveringRows(summary: Summary): Row[] {
  const hold = holdOf(summary, keepTogether);
  if (hold === undefined) return [];
  const headline = warn(`no (${hold.reason}), ${hold.since}: ${hold.message}`);
  return labelled("delivering", [headline, ...hold.advice]);
}
