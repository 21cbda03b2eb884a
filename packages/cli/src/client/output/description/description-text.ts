import type { Description, SubscriptionReport, Summary } from "@millrace/api";
import {
  channelOf,
  conditionOf,
  displayName,
  isChannel,
  isPassive,
  isReady,
  isSubscription,
  nameOf,
  replyDestinationOf,
  traitsOf,
} from "@millrace/model";
import { count } from "@millrace/model/text";
import { holdOf, qualifiedName, targetArgs } from "@millrace/operations";
import { bad, bold, dim, good, warn } from "../../../terminal/style.ts";
import { alignWithin } from "../../../terminal/table.ts";
import { columnsOf } from "../../../terminal/wrap.ts";
import { type Advice, adviceLines } from "../advice-text.ts";
import { damageRows, deliveringRows, heldRows } from "./health-rows.ts";
import { historyRows } from "./history-rows.ts";
import { kindRows } from "./kind-rows.ts";
import type { Row } from "./rows.ts";
import { subscriptionRows } from "./subscription-rows.ts";

export function describeText(description: Description, step: string | undefined): string {
  const { resource, subscriptions } = description;
  const title = `${bold(qualifiedName(nameOf(resource)))}   ${stateOf(description)}`;
  const [own] = isSubscription(resource) ? subscriptions : [];
  if (own) {
    const from = channelOf(own.resource);
    const channel: Row = [from.kind.toLowerCase(), displayName(from)];
    return [
      title,
      ...block("  ", [
        channel,
        ...damageRows(description),
        ...subscriptionRows(own),
        ...historyRows(description),
      ]),
      ...advice(description, step),
    ].join("\n");
  }

  const nodes = subscriptions.filter((report) => !isIdleFilter(report));
  const tree = nodes.flatMap((report, index) => {
    const isLast = index === nodes.length - 1;
    const head = `${bold(nodeName(report))}   ${stateOf(report)}`;
    const rows = block(isLast ? "     " : `${dim("│")}    `, subscriptionRows(report));
    return [dim("│"), `${dim(isLast ? "└─" : "├─")} ${head}`, ...rows];
  });
  const top = block(nodes.length > 0 ? `${dim("│")} ` : "  ", ownRows(description));
  return [title, ...top, ...tree, ...advice(description, step)].join("\n");
}

function block(indent: string, rows: readonly Row[]): string[] {
  const cells = rows.map(([label, text]) => [dim(label), text]);
  return alignWithin(columnsOf(process.stdout), indent, cells).flat();
}

function stateOf(summary: Summary): string {
  const { status } = summary.resource;
  if (!isReady(status)) return bad(`not Ready (${conditionOf(status, "Ready")?.reason})`);
  const hold = holdOf(summary);
  if (hold === undefined) return good("Ready");
  return warn(`Ready, but ${hold.isWhole ? "not" : "not all"} delivering (${hold.reason})`);
}

function ownRows(description: Description): Row[] {
  const { resource, backlog, scheduled, deadLetters, subscriptions } = description;
  if (isPassive(resource)) return [...heldRows(resource), ...kindRows(resource)];

  // A step that is not Ready shows its own reason further down, so the flow does not repeat it.
  const isExplainedBelow = subscriptions.some(
    (each) => each.stage && !isReady(each.resource.status),
  );
  const held = scheduled === undefined ? "" : `${scheduled} scheduled, `;
  const rows: Row[] = [
    ...(isExplainedBelow ? [] : heldRows(resource)),
    ...damageRows(description),
    ...(holdOf(description)?.isWhole && !isHeldBelow(description)
      ? deliveringRows(description)
      : []),
    ...kindRows(resource),
    ...historyRows(description),
    ["events", `${backlog} waiting, ${held}${count(deadLetters, "dead letter")}`],
  ];
  if (isChannel(resource) && subscriptions.length === 0) {
    const reader = traitsOf(resource.kind).subscriptionKind;
    rows.push(["note", warn(`it has no ${reader}, so it accepts events and keeps none`)]);
  }
  return rows;
}

/** Whether the flow is not delivering because of one of its steps, which then shows the reason. */
function isHeldBelow({ resource, pauses, subscriptions }: Description): boolean {
  const isPausedWhole = pauses.some(
    ({ kind, step }) => kind === resource.kind && step === undefined,
  );
  return !isPausedWhole && subscriptions.some((each) => holdOf(each) !== undefined);
}

/** A branch with no filter still has a Subscription in its place, which is shown only if stuck. */
function isIdleFilter({ stage, resource, backlog, deadLetters }: SubscriptionReport): boolean {
  const isQuiet = backlog === 0 && deadLetters === 0 && isReady(resource.status);
  return stage?.role === "filter" && replyDestinationOf(resource) === undefined && isQuiet;
}

function nodeName({ stage, resource }: SubscriptionReport): string {
  // The Trigger of a `waitFor` has its step's stage, but is listed under its Broker.
  const isStep = stage !== undefined && stage.role !== "sink" && resource.kind !== "Trigger";
  if (!isStep) return displayName(nameOf(resource));
  const { role, index, label, former } = stage;
  const position = `${former ? "former " : ""}${role === "step" ? "step" : "branch"} ${index}`;
  const named = label === String(index) ? position : `${position}: ${label}`;
  const title = role === "filter" ? `${named} (filter)` : named;
  // Several former lists can be finishing at once, and only the child's name tells them apart.
  return former ? `${title} (${resource.metadata.name})` : title;
}

function advice(description: Description, step: string | undefined): string[] {
  const name = { ...nameOf(description.resource), step };
  const shown: readonly Summary[] = step === undefined ? [description] : description.subscriptions;
  if (shown.every(({ deadLetters }) => deadLetters === 0)) return [];
  const newest = description.subscriptions.flatMap(({ lastDeadLetter }) => lastDeadLetter ?? []);
  const undoable = newest.find(({ undo }) => undo === "possible");
  const rows: Advice[] = [["See the dead letters:", `millrace dead list ${targetArgs(name)}`]];
  // A replay refuses the letters of runs that were undone, so --all would end in an error.
  if (!newest.some(({ undo }) => undo === "undone")) {
    rows.push(["Once the cause is fixed:", `millrace dead replay ${targetArgs(name)} --all`]);
  }
  if (undoable) rows.push(["To undo a run instead:", `millrace dead undo --id ${undoable.id}`]);
  return adviceLines(rows, columnsOf(process.stdout));
}
