import type { SubscriptionReport } from "@millrace/api";
import {
  type DeliverySpec,
  describeStatuses,
  formatDuration,
  parseDuration,
} from "@millrace/model";
import { dim } from "../../../terminal/style.ts";
import type { Row } from "./rows.ts";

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
export function policyRows(report: SubscriptionReport, sink: string | undefined): Row[] {
  const { delivery, origins, attempts, givesUpAfterMs } = report;
  const expected: readonly string[] = ["retry", "timeout", ...(attempts > 1 ? BACKOFF : [])];
  const shown = FIELDS.filter((field) => delivery[field] !== undefined).filter(
    (field) => expected.includes(field) || origins[field] !== "default",
  );

  const byOrigin = new Map<string, string[]>();
  for (const field of shown) {
    const origin = originText(report, field);
    byOrigin.set(origin, [
      ...(byOrigin.get(origin) ?? []),
      `${field} ${valueText(delivery[field])}${field === "rateLimit" ? "/s" : ""}`,
    ]);
  }
  const policy = [...byOrigin].map(
    ([origin, fields], index): Row => [
      index === 0 ? "policy" : "",
      `${fields.join(", ")} ${origin}`,
    ],
  );

  const givesUp =
    attempts === 1
      ? "at the first failure"
      : `after ${attempts} attempts, with ${formatDuration(givesUpAfterMs)} of waits between them`;
  const then = sink
    ? `${sink} ${originText(report, "deadLetterSink")}`
    : "none; dead letters are stored";
  const statuses: Row[] = delivery.statuses
    ? [["statuses", `${describeStatuses(delivery.statuses)} ${originText(report, "statuses")}`]]
    : [];
  return [...policy, ...statuses, ["gives up", givesUp], ["sink", then]];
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
