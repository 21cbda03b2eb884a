import { type Description, type Served, type SubscriptionReport } from "@millrace/api";
import {
  channelOf,
  conditionOf,
  type Destination,
  describeDestination,
  displayName,
  isReady,
  nameOf,
} from "@millrace/model";
import { print } from "../terminal/output.ts";
import { bad, bold, dim, good, warn } from "../terminal/style.ts";
import { align } from "../terminal/table.ts";
import { age, count, printable, shorten } from "../terminal/text.ts";
import { explanation } from "./explanation.ts";
import { causeOfDeath } from "./letter-text.ts";
import { policyRows, type Row } from "./policy-text.ts";
import { clientOf, type ClientFlags, located, readTarget, typed } from "./target.ts";

const FORMER_NOTE =
  "from before an edit; it keeps its destination, and goes when its events are done";

export async function describe(words: readonly string[], flags: ClientFlags): Promise<void> {
  print(describeText(await clientOf(flags).describe(readTarget(words, flags))));
}

function describeText(description: Description): string {
  const { resource, subscriptions } = description;
  const title = `${bold(located(nameOf(resource)))}   ${readiness(resource)}`;
  const [own] = resource.kind === "Subscription" ? subscriptions : [];
  if (own) {
    const channel: Row = ["channel", displayName(channelOf(own.resource))];
    return [
      title,
      ...block("  ", [channel, ...subscriptionRows(own)]),
      ...advice(description),
    ].join("\n");
  }

  const nodes = subscriptions.filter((report) => !isIdleFilter(report));
  const tree = nodes.flatMap((report, index) => {
    const isLast = index === nodes.length - 1;
    const head = `${bold(nodeName(report))}   ${readiness(report.resource)}`;
    const rows = block(isLast ? "     " : `${dim("│")}    `, subscriptionRows(report));
    return [dim("│"), `${dim(isLast ? "└─" : "├─")} ${head}`, ...rows];
  });
  const top = block(nodes.length > 0 ? `${dim("│")} ` : "  ", ownRows(description));
  return [title, ...top, ...tree, ...advice(description)].join("\n");
}

function block(indent: string, rows: readonly Row[]): string[] {
  return align(rows.map(([label, text]) => [dim(label), text])).map((line) => indent + line);
}

function readiness({ status }: Served): string {
  return isReady(status)
    ? good("Ready")
    : bad(`not Ready (${conditionOf(status, "Ready")?.reason})`);
}

function heldRows({ status }: Served): Row[] {
  const message = conditionOf(status, "Ready")?.message ?? "";
  const lines = isReady(status) ? [] : explanation(message);
  return lines.map((line, index) => [index === 0 ? "held by" : "", warn(line)]);
}

function ownRows({ resource, backlog, deadLetters, subscriptions }: Description): Row[] {
  const { url = "", subject } = resource.status.address ?? {};
  if (resource.kind === "Endpoint") return [["url", printable(url)]];

  // A step that is held says so itself, further down.
  const isExplainedBelow = subscriptions.some(
    (each) => each.stage && !isReady(each.resource.status),
  );
  const rows: Row[] = [
    ...(isExplainedBelow ? [] : heldRows(resource)),
    ["HTTP", url],
    ["NATS", subject ?? ""],
    ["events", `${backlog} waiting, ${count(deadLetters, "dead letter")}`],
  ];
  if (resource.kind === "Channel" && subscriptions.length === 0) {
    rows.push(["note", warn("it has no Subscription, so it accepts events and keeps none")]);
  }
  return rows;
}

/** A branch with no filter still has a Subscription in its place, which is shown only if stuck. */
function isIdleFilter({ stage, resource, backlog, deadLetters }: SubscriptionReport): boolean {
  const isQuiet = backlog === 0 && deadLetters === 0 && isReady(resource.status);
  return stage?.role === "filter" && resource.spec.reply === undefined && isQuiet;
}

function nodeName({ stage, resource }: SubscriptionReport): string {
  if (stage === undefined) return displayName(nameOf(resource));
  const { role, index, label, former } = stage;
  const position = `${former ? "former " : ""}${role === "step" ? "step" : "branch"} ${index}`;
  const named = label === String(index) ? position : `${position}: ${label}`;
  const title = role === "filter" ? `${named} (filter)` : named;
  // Several former lists can be finishing at once, and only the child's name tells them apart.
  return former ? `${title} (${resource.metadata.name})` : title;
}

function subscriptionRows(report: SubscriptionReport): Row[] {
  const { resource, stage } = report;
  const { subscriber, reply } = resource.spec;
  const { subscriberUri, replyUri, deadLetterSinkUri } = resource.status.physicalSubscription ?? {};
  const sink = report.delivery.deadLetterSink;
  // Inside a flow, a reply to the next step goes without saying.
  const goesOn = stage?.feeds !== undefined;

  return [
    ...heldRows(resource),
    ...(stage?.former ? [["note", FORMER_NOTE] as const] : []),
    ["calls", place(subscriber, subscriberUri)],
    ...(reply && !goesOn ? [["replies to", place(reply, replyUri)] as const] : []),
    ...policyRows(report, sink && place(sink, deadLetterSinkUri)),
    ...trafficRows(report),
  ];
}

function place(destination: Destination, uri: string | undefined): string {
  const written = describeDestination(destination);
  const isMesh = /^(Channel|Sequence|Parallel)$/.test(destination.ref?.kind ?? "");
  return printable(
    uri === undefined || uri === written || isMesh ? written : `${written} at ${uri}`,
  );
}

function trafficRows(report: SubscriptionReport): Row[] {
  const { backlog, inProgress, deadLetters, awaitingSink, lastDeadLetter: last } = report;
  const rows: Row[] = [];
  if (backlog > 0) {
    const busy = inProgress > 0 ? `, ${inProgress} of them in a call or due for a retry` : "";
    rows.push(["waiting", warn(count(backlog, "event")) + busy]);
  }
  if (deadLetters > 0) {
    const unsent = awaitingSink > 0 ? `, ${awaitingSink} of them still on the way to the sink` : "";
    rows.push(["dead", bad(count(deadLetters, "dead letter")) + unsent]);
  }
  if (last) rows.push(["", `last, ${age(last.time)} ago: ${shorten(causeOfDeath(last), 100)}`]);
  return rows;
}

function advice({ resource, deadLetters }: Description): string[] {
  const name = nameOf(resource);
  if (deadLetters === 0) return [];
  return [
    "",
    ...align([
      ["See the dead letters:", `millrace dead list ${typed(name)}`],
      ["Once the cause is mended:", `millrace dead replay ${typed(name)} --all`],
    ]),
  ];
}
