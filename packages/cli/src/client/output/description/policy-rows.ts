import type { SubscriptionReport } from "@millrace/api";
import {
  type DeliverySpec,
  describeStatuses,
  formatDuration,
  parseDuration,
  retryPolicyOf,
  totalBackoffMs,
  withDefaults,
} from "@millrace/model";
import { dim } from "../../../terminal/style.ts";
import { labelled, type Row } from "./rows.ts";

const BACKOFF = ["backoffPolicy", "backoffDelay"] as const;
const FIELDS = [
  "retry",
  "retryFor",
  ...BACKOFF,
  "backoffMax",
  "retryAfterMax",
  "timeout",
  "format",
  "onNoReply",
  "concurrency",
  "rateLimit",
  "ordered",
  "maxBacklog",
] as const;

/** Each field that matters, with where it comes from, and when the step gives up. */
export function policyRows(report: SubscriptionReport): Row[] {
  const { delivery, origins, attempts, givesUpAfterMs } = report;
  const expected: readonly string[] = ["retry", "timeout", ...(attempts > 1 ? BACKOFF : [])];
  const shown = FIELDS.filter((field) => delivery[field] !== undefined).filter(
    (field) => expected.includes(field) || origins[field] !== "default",
  );

  const byOrigin = new Map<string, string[]>();
  for (const field of shown) {
    const origin = originText(report, field);
    byOrigin.set(origin, [...(byOrigin.get(origin) ?? []), fieldText(delivery, field)]);
  }
  const policy = [...byOrigin].map(
    ([origin, fields], index): Row => [
      index === 0 ? "policy" : "",
      `${fields.join(", ")} ${origin}`,
    ],
  );

  const statuses: Row[] = delivery.statuses
    ? [["statuses", `${describeStatuses(delivery.statuses)} ${originText(report, "statuses")}`]]
    : [];
  return [...policy, ...statuses, givesUpRow(attempts, givesUpAfterMs)];
}

export function sinkRow(report: SubscriptionReport, sink: string | undefined): Row {
  if (sink === undefined) return ["sink", "none; dead letters are stored"];
  return ["sink", `${sink} ${originText(report, "deadLetterSink")}`];
}

/** What one call of a `parallel` sets for itself. In all else it follows its step. */
export function callPolicyRows({ resource }: SubscriptionReport, own: DeliverySpec = {}): Row[] {
  const lines = ownPolicyLines(own, "call");
  if (lines.length === 0) return [];
  const retries = retryPolicyOf(withDefaults({ ...resource.spec.delivery, ...own }));
  return [...labelled("policy", lines), givesUpRow(retries.retry + 1, totalBackoffMs(retries))];
}

export function undoPolicyText(own: DeliverySpec = {}): string[] {
  return ownPolicyLines(own, "undo");
}

function ownPolicyLines(own: DeliverySpec, owner: string): string[] {
  const fields = FIELDS.filter((field) => own[field] !== undefined);
  const lines = [
    fields.map((field) => fieldText(own, field)).join(", "),
    own.statuses && `statuses ${describeStatuses(own.statuses)}`,
  ];
  return lines.filter(Boolean).map((line) => `${line} ${dim(`(from the ${owner})`)}`);
}

function givesUpRow(attempts: number, waitsMs: number): Row {
  if (attempts === 1) return ["gives up", "at the first failure"];
  const waits = `with ${formatDuration(waitsMs)} of waits between them`;
  return ["gives up", `after ${attempts} attempts, ${waits}`];
}

function fieldText(delivery: DeliverySpec, field: (typeof FIELDS)[number]): string {
  return `${field} ${valueText(delivery[field])}${field === "rateLimit" ? "/s" : ""}`;
}

function originText({ origins, stage }: SubscriptionReport, field: keyof DeliverySpec): string {
  const origin = origins[field] ?? "default";
  const source = origin === "step" && stage?.role !== "step" ? "branch" : origin;
  return dim(origin === "default" ? "(default)" : `(from the ${source})`);
}

function valueText(value: string | number | boolean | undefined): string {
  const ms = typeof value === "string" ? parseDuration(value) : undefined;
  return ms === undefined ? String(value) : formatDuration(ms);
}
