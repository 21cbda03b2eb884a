import type { DeadLetter, DeliveryReport, Timeline } from "@millrace/api";
import { age, printable } from "@millrace/model/text";
import { qualifiedName } from "@millrace/operations";
import { bad, bold, dim, good, warn } from "../../../terminal/style.ts";
import { alignWithin } from "../../../terminal/table.ts";
import { adviceLines } from "../advice-text.ts";
import { placeOf } from "../dead-letter-text.ts";
import type { Row } from "../description/rows.ts";
import { fullTime } from "../time-text.ts";
import { deliveryRows } from "./delivery-rows.ts";
import { runStateText } from "./run-state.ts";
import { adviceOn } from "./timeline-advice.ts";

const STATES: Readonly<Record<DeliveryReport["state"], string>> = {
  waiting: warn("waiting"),
  inProgress: warn("in progress"),
  retrying: warn("retrying"),
  scheduled: "scheduled",
  finished: good("finished"),
  delivered: good("delivered"),
  skipped: dim("skipped"),
  stopped: warn("stopped"),
  undone: warn("undone"),
  dead: bad("dead"),
};

/** One run as a tree like `describe`'s, with a node for each delivery. `letters` are the run's. */
export function timelineText(
  timeline: Timeline,
  width: number,
  letters: readonly DeadLetter[] = [],
): string {
  const { run, state, entry, started, now, deliveries, omitted } = timeline;
  const block = (indent: string, rows: readonly Row[]): string[] =>
    alignWithin(
      width,
      indent,
      rows.map(([label, text]) => [dim(label), text]),
    ).flat();

  const facts: Row[] = [
    ["entered", qualifiedName(entry)],
    ["started", `${fullTime(started)}, ${age(started, Date.parse(now))} ago`],
  ];
  const nodes = deliveries.flatMap((delivery, index) => {
    const isLast = index === deliveries.length - 1 && omitted === 0;
    const rows = deliveryRows(delivery, deliveries[index - 1], timeline);
    return [
      dim("│"),
      `${dim(isLast ? "└─" : "├─")} ${headOf(delivery, entry.namespace)}`,
      ...block(isLast ? "     " : `${dim("│")}    `, rows),
    ];
  });
  return [
    `${bold(`Run ${printable(run)}`)}   ${runStateText(state)}`,
    ...block(deliveries.length > 0 ? `${dim("│")} ` : "  ", facts),
    ...nodes,
    ...(omitted > 0 ? [dim("│"), `${dim("└─")} and ${omitted} more, too many to show`] : []),
    ...adviceLines(adviceOn(timeline, letters), width),
  ].join("\n");
}

function headOf(delivery: DeliveryReport, entryNamespace: string): string {
  const elsewhere = delivery.namespace === entryNamespace ? "" : ` in ${delivery.namespace}`;
  return `${bold(placeOf(delivery) + elsewhere)}   ${stateOf(delivery)}`;
}

function stateOf({ state, matched, deadLetter }: DeliveryReport): string {
  if (deadLetter?.state === "replayed") return warn("dead, then replayed");
  if (deadLetter?.state === "undone") return warn("dead, then sent back for an undo");
  return matched !== undefined && state !== "dead" ? good("routed") : STATES[state];
}
