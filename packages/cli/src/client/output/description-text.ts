import type { Description, Served, SubscriptionReport, Summary } from "@millrace/api";
import {
  channelOf,
  conditionOf,
  type Destination,
  describeDestination,
  describeFilters,
  displayName,
  type EndpointSpec,
  explanation,
  filtersOf,
  isChannel,
  isMeshKind,
  isPassive,
  isReady,
  shownUrlOf,
  isSubscription,
  nameOf,
  replyDestinationOf,
  sameName,
  traitsOf,
  urisOf,
} from "@millrace/model";
import { age, count, printable, shorten } from "@millrace/model/text";
import {
  damageOf,
  holdOf,
  lastFailureOf,
  qualifiedName,
  stoppedLines,
  targetArgs,
} from "@millrace/operations";
import { bad, bold, dim, good, warn } from "../../terminal/style.ts";
import { align, alignWithin } from "../../terminal/table.ts";
import { widthOf } from "../../terminal/width.ts";
import { columnsOf, keepTogether } from "../../terminal/wrap.ts";
import { failureCause } from "./dead-letter-text.ts";
import { policyRows, type Row } from "./policy-text.ts";

const FORMER_NOTE =
  "from before an edit; it keeps its destination, and goes when its events are done";

export function describeText(description: Description, step: string | undefined): string {
  const { resource, subscriptions } = description;
  const title = `${bold(qualifiedName(nameOf(resource)))}   ${stateOf(description)}`;
  const [own] = isSubscription(resource) ? subscriptions : [];
  if (own) {
    const from = channelOf(own.resource);
    const channel: Row = [from.kind.toLowerCase(), displayName(from)];
    return [
      title,
      ...block("  ", [channel, ...damageRows(description), ...subscriptionRows(own)]),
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

function heldRows({ status }: Served): Row[] {
  const lines = isReady(status) ? [] : explanation(conditionOf(status, "Ready") ?? {});
  return labelled("held by", lines.map(warn));
}

function damageRows(summary: Summary): Row[] {
  const damage = damageOf(summary);
  return damage ? [["damaged", bad(damage)]] : [];
}

function lastFailureRows(summary: Summary): Row[] {
  const note = lastFailureOf(summary);
  return note ? [["note", note]] : [];
}

function labelled(label: string, lines: readonly string[]): Row[] {
  return lines.map((line, index) => [index === 0 ? label : "", line]);
}

function deliveringRows(summary: Summary): Row[] {
  const hold = holdOf(summary, keepTogether);
  if (hold === undefined) return [];
  const headline = warn(`no (${hold.reason}), ${hold.since}: ${hold.message}`);
  return labelled("delivering", [headline, ...hold.advice]);
}

/** Names only: a header's plain value may be as private as a secret. */
function endpointRows({ url, headers = {}, signingSecret }: EndpointSpec): Row[] {
  const names = Object.entries(headers).map(([name, source]) =>
    printable(typeof source === "string" ? name : `${name}, from the secret ${source.secret}`),
  );
  const signed = signingSecret === undefined ? [] : [`with the secret ${printable(signingSecret)}`];
  return [
    ["url", printable(shownUrlOf({ url }))],
    ...labelled("headers", names),
    ...labelled("signed", signed),
  ];
}

function addressRows({ status }: Served): Row[] {
  const { url = "", subject = "" } = status.address ?? {};
  return [
    ["HTTP", url],
    ["NATS", subject],
  ];
}

function scheduleRows({ spec, status }: Served<"PingSource">): Row[] {
  const zone = spec.schedule.includes("TZ=") ? "" : ` in ${spec.timezone ?? "UTC"}`;
  const last = status.lastScheduleTime;
  return [
    ["schedule", printable(spec.schedule.trim() + zone)],
    ["last tick", last ? `${age(last)} ago, at ${last}` : "none yet"],
  ];
}

function ownRows(description: Description): Row[] {
  const { resource, backlog, deadLetters, subscriptions } = description;
  if (isPassive(resource)) return resource.kind === "Endpoint" ? endpointRows(resource.spec) : [];

  // A step that is not Ready shows its own reason further down, so the flow does not repeat it.
  const isExplainedBelow = subscriptions.some(
    (each) => each.stage && !isReady(each.resource.status),
  );
  const rows: Row[] = [
    ...(isExplainedBelow ? [] : heldRows(resource)),
    ...damageRows(description),
    ...(holdOf(description)?.isWhole && !isHeldBelow(description)
      ? deliveringRows(description)
      : []),
    ...(resource.kind === "PingSource" ? scheduleRows(resource) : addressRows(resource)),
    ["events", `${backlog} waiting, ${count(deadLetters, "dead letter")}`],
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
  if (stage === undefined || stage.role === "sink") return displayName(nameOf(resource));
  const { role, index, label, former } = stage;
  const position = `${former ? "former " : ""}${role === "step" ? "step" : "branch"} ${index}`;
  const named = label === String(index) ? position : `${position}: ${label}`;
  const title = role === "filter" ? `${named} (filter)` : named;
  // Several former lists can be finishing at once, and only the child's name tells them apart.
  return former ? `${title} (${resource.metadata.name})` : title;
}

function subscriptionRows(report: SubscriptionReport): Row[] {
  const { resource, stage } = report;
  const { subscriber } = resource.spec;
  const reply = replyDestinationOf(resource);
  const filters = filtersOf(resource);
  const { subscriberUri, replyUri, deadLetterSinkUri } = urisOf(resource.status);
  const sink = report.delivery.deadLetterSink;
  // Inside a flow, replies go to the next step, which is not worth a row.
  const goesOn = stage?.feeds !== undefined;

  return [
    ...heldRows(resource),
    ...deliveringRows(report),
    ...lastFailureRows(report),
    ...(stage?.former ? [["note", FORMER_NOTE] as const] : []),
    ...(filters ? labelled("takes", describeFilters(filters).map(printable)) : []),
    ["calls", place(resource, subscriber, subscriberUri)],
    ...(reply && !goesOn ? [["replies to", place(resource, reply, replyUri)] as const] : []),
    ...policyRows(report, sink && place(resource, sink, deadLetterSinkUri)),
    ...trafficRows(report),
  ];
}

/** A ref to a Service is shown as the Endpoint that it resolved to, which `get` can find. */
function resolved({ metadata, status }: Served, destination: Destination): Destination {
  const { ref } = destination;
  if (ref === undefined || (ref.kind ?? "Service") !== "Service") return destination;
  const namespace = ref.namespace ?? metadata.namespace;
  const endpoint = { kind: "Endpoint", namespace, name: ref.name } as const;
  const isFound = status.inputs?.some((input) => sameName(input, endpoint) && input.uid);
  return isFound ? { ...destination, ref: { ...ref, kind: "Endpoint" } } : destination;
}

function place(owner: Served, destination: Destination, uri: string | undefined): string {
  const written = describeDestination(resolved(owner, destination));
  const isMesh = isMeshKind(destination.ref?.kind);
  return printable(
    uri === undefined || uri === written || isMesh ? written : `${written} at ${uri}`,
  );
}

function trafficRows(report: SubscriptionReport): Row[] {
  const { backlog, inProgress, deadLetters, awaitingSink, lastDeadLetter: last } = report;
  const rows: Row[] = [];
  if (backlog > 0) {
    // A paused step keeps the messages that it had already pulled, but makes no calls with them.
    const isBusy = inProgress > 0 && report.pauses.length === 0;
    const busy = isBusy ? `, ${inProgress} of them in a call or due for a retry` : "";
    rows.push(["waiting", warn(count(backlog, "event")) + busy]);
  }
  if (deadLetters > 0) {
    const unsent = awaitingSink > 0 ? `, ${awaitingSink} of them still on the way to the sink` : "";
    rows.push(["dead", bad(count(deadLetters, "dead letter")) + unsent]);
  }
  if (last) rows.push(["", `last, ${age(last.time)} ago: ${shorten(failureCause(last), 100)}`]);
  return [...rows, ...labelled("stopped", stoppedLines(report.resource.status.stopped))];
}

function advice(description: Description, step: string | undefined): string[] {
  const name = { ...nameOf(description.resource), step };
  const shown: readonly Summary[] = step === undefined ? [description] : description.subscriptions;
  if (shown.every(({ deadLetters }) => deadLetters === 0)) return [];
  const rows = [
    ["See the dead letters:", `millrace dead list ${targetArgs(name)}`],
    ["Once the cause is fixed:", `millrace dead replay ${targetArgs(name)} --all`],
  ];
  const lines = align(rows);
  const fits = lines.every((line) => widthOf(line) <= columnsOf(process.stdout));
  return ["", ...(fits ? lines : rows.map((row) => row.join("\n  ")))];
}
