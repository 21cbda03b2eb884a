import type { Summary } from "@millrace/api";
import {
  conditionOf,
  displayName,
  gravestOf,
  healthOf,
  isPassive,
  isReady,
  nameOf,
  RESTORED,
} from "@millrace/model";
import { age, count } from "@millrace/model/text";
import {
  damageOf,
  explainOnce,
  holdLines,
  holdOf,
  lastFailureOf,
  qualifiedName,
  stoppedLines,
  turnedAwayLines,
} from "@millrace/operations";
import { HELD_BY_RESTORE } from "../../backup-text.ts";
import { bad, good, warn } from "../../terminal/style.ts";
import { table } from "../../terminal/table.ts";
import { columnsOf, keepTogether, wrapLines } from "../../terminal/wrap.ts";

/** Under the table, each resource that is not Ready, or not delivering, says why. */
export function summaryTable(summaries: readonly Summary[], withNamespace: boolean): string {
  const heads = ["NAMESPACE", "NAME", "READY", "REASON", "BACKLOG", "DEAD", "AGE"];
  const shown = (cells: readonly string[]): string[] => cells.slice(withNamespace ? 0 : 1);
  const rows = summaries.map((summary) => shown(rowOf(summary)));
  const notes = notesOn(summaries).map((note) => wrapLines(note, columnsOf(process.stdout)));
  return [table(shown(heads), rows), ...(notes.length > 0 ? ["", ...notes] : [])].join("\n");
}

/** The notes under the table, with the most serious first. */
function notesOn(summaries: readonly Summary[]): string[] {
  const nameIn = ({ resource }: Summary): string => qualifiedName(nameOf(resource));
  const notReady = summaries
    .filter(({ resource }) => !isReady(resource.status))
    .map((summary) => ({
      ...conditionOf(summary.resource.status, "Ready"),
      name: nameIn(summary),
    }));
  const holds = summaries.flatMap((summary) => {
    const hold = holdOf(summary, keepTogether);
    if (hold?.reason === RESTORED) return HELD_BY_RESTORE;
    return hold ? `${nameIn(summary)}: ${holdLines(hold).join("\n  ")}` : [];
  });
  const stops = summaries.flatMap((summary) =>
    [...stoppedLines(summary.resource.status.stopped), ...turnedAwayLines(summary.resource)].map(
      (line) => `${nameIn(summary)}: ${line}`,
    ),
  );
  const lastFailures = summaries.flatMap((summary) => {
    const note = lastFailureOf(summary);
    return note ? `${nameIn(summary)}: ${note}` : [];
  });
  const schedules = summaries.flatMap((summary) =>
    summary.scheduled
      ? `${nameIn(summary)}: ${count(summary.scheduled, "event")} scheduled, apart from the backlog`
      : [],
  );
  // A Channel and its Subscriptions share their damage, whose text names the Channel.
  const damages = new Set(summaries.flatMap((summary) => damageOf(summary) ?? []));
  return [
    ...damages,
    ...explainOnce(notReady).flat(),
    ...new Set(holds),
    ...stops,
    ...lastFailures,
    ...schedules,
  ];
}

function reasonOf(summary: Summary): string {
  const health = healthOf(summary.resource.status);
  const gravest = gravestOf(health);
  if (gravest === undefined) return "-";
  const { reason = "-" } = gravest;
  if (gravest === health.notReady) return reason;
  return gravest === health.held ? warn(reason) : bad(reason);
}

function rowOf(summary: Summary): string[] {
  const { resource, backlog, deadLetters } = summary;
  const { status = "Unknown" } = conditionOf(resource.status, "Ready") ?? {};
  const colour = { True: good, False: bad, Unknown: warn }[status];
  const amount = (value: number, alarm: typeof bad): string => {
    if (isPassive(resource)) return "-";
    return value === 0 ? "0" : alarm(String(value));
  };
  return [
    resource.metadata.namespace,
    displayName(nameOf(resource)),
    colour(status),
    reasonOf(summary),
    amount(backlog, warn),
    amount(deadLetters, bad),
    age(resource.metadata.creationTimestamp),
  ];
}
