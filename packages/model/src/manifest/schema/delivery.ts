import { z } from "zod";
import { RETRY_MAX } from "../../policy/backoff.ts";
import { parseDuration } from "../../text/duration.ts";
import { describeValue, quote } from "../diagnostics/wording.ts";
import { BACKLOG_MAX, CONCURRENCY_MAX, DURATION_DAYS_MAX, RATE_MAX, RATE_MIN } from "../limits.ts";
import { destination } from "./destination.ts";
import { mapping, type Refusals, report, retired } from "./mapping.ts";

const DURATION_MS_MAX = DURATION_DAYS_MAX * 24 * 60 * 60 * 1000;

function notADuration(value: unknown): string {
  const written = typeof value === "string" || typeof value === "number" ? String(value) : "";
  if (/^\d{1,12}(?:\.\d{1,12})?$/.test(written)) {
    return `needs a unit: write ${written}s for seconds or ${written}ms for milliseconds`;
  }
  const meant = shortFormOf(written);
  const hint = meant === undefined ? "" : `; write ${meant}`;
  return `must be a duration like 500ms, 3s, 1h30m or PT0.5S, not ${describeValue(value)}${hint}`;
}

/** For a duration in words, such as "3 days". */
function shortFormOf(written: string): string | undefined {
  const inWords = /^(\d{1,6}) ?(w|weeks?|d|days?|h|hours?|mins?|minutes?|secs?|seconds?)$/;
  const [, amount, unit] = inWords.exec(written) ?? [];
  if (unit === undefined) return undefined;
  return unit.startsWith("w") ? `${Number(amount) * 7}d` : `${amount}${unit.charAt(0)}`;
}

function durationProblem(text: string): string | undefined {
  const ms = parseDuration(text);
  if (ms === undefined) return notADuration(text);
  if (ms <= DURATION_MS_MAX) return undefined;
  return `must be at most ${DURATION_DAYS_MAX} days, not ${quote(text)}`;
}

export const duration = z
  .string({ error: ({ input }) => notADuration(input) })
  .superRefine((text, context) => report(context, [], durationProblem(text)));

function unquoteNumber(value: unknown): unknown {
  // "1.000" stays text and is refused, as it is a thousand in much of the world.
  return typeof value === "string" && /^[+-]?\d+(?:\.00?)?$/.test(value) ? Number(value) : value;
}

function unquoteFraction(value: unknown): unknown {
  if (typeof value !== "string" || value.endsWith(".000")) return value;
  return /^[+-]?(?:\d+|\d*\.\d+)$/.test(value) ? Number(value) : value;
}

function unquoteBoolean(value: unknown): unknown {
  if (typeof value !== "string" || !/^(?:true|false)$/i.test(value)) return value;
  return value.toLowerCase() === "true";
}

function mustBe(expected: string): { error: (issue: { readonly input?: unknown }) => string } {
  return { error: ({ input }) => `must be ${expected}, not ${describeValue(input)}` };
}

export function wholeNumber(least: number, most: number): z.ZodType<number> {
  const whole = z.int(mustBe(`a whole number from ${least} to ${most}`));
  return z.preprocess(unquoteNumber, whole.min(least).max(most));
}

const rate = z.preprocess(
  unquoteFraction,
  z
    .number(mustBe(`a number of calls per second from ${RATE_MIN} to ${RATE_MAX}`))
    .min(RATE_MIN)
    .max(RATE_MAX),
);

export const flag = z.preprocess(unquoteBoolean, z.boolean(mustBe("true or false")));

const statusList = z.array(wholeNumber(200, 599)).optional();

const statuses = mapping({
  retry: statusList.describe("Statuses that are retried."),
  fail: statusList.describe("Statuses that make a dead letter at once."),
  succeed: statusList.describe("Statuses that count as a success."),
}).superRefine((written, context) => {
  const lists = new Map<number, string>();
  for (const [list, codes = []] of Object.entries(written)) {
    for (const [index, code] of codes.entries()) {
      const first = lists.get(code) ?? list;
      lists.set(code, first);
      if (first !== list) report(context, [list, index], `is ${code}, which "${first}" has too`);
    }
  }
});

const fields = {
  retry: wholeNumber(0, RETRY_MAX).optional().describe("Retries after the first attempt."),
  retryFor: duration.optional().describe("Retry until the waits add up to this long."),
  backoffPolicy: z.enum(["exponential", "linear"]).optional().describe("How the waits grow."),
  backoffDelay: duration.optional().describe("The wait before the first retry."),
  backoffMax: duration.optional().describe("The longest wait between attempts."),
  timeout: duration
    .refine((text) => parseDuration(text) !== 0, "must be above zero: at least 1ms")
    .optional()
    .describe("The time allowed for one attempt."),
  retryAfterMax: duration.optional().describe("The longest Retry-After that is obeyed."),
  format: z.enum(["binary", "json"]).optional().describe("How events are put into requests."),
  deadLetterSink: destination.optional().describe("Where events go once they have failed."),
  onNoReply: z
    .enum(["stop", "continue", "wrap", "fail"])
    .optional()
    .describe("What follows a success that carries no event."),
  statuses: statuses.optional().describe("Changes what some of the subscriber's statuses mean."),
  concurrency: wholeNumber(1, CONCURRENCY_MAX)
    .optional()
    .describe("Calls in flight, over all replicas."),
  rateLimit: rate.optional().describe("Calls per second, over all replicas."),
  ordered: flag.optional().describe("Events with the same partitionkey arrive in order."),
};

const REFUSALS: Refusals = {
  retries: 'is not a field; did you mean "retry"?',
  onFailure: `belongs on a Sequence or on its step, beside "delivery"`,
  deadLetterSinkURI: retired("deadLetterSink: {uri: ...}"),
};

function checkRetryFor(
  written: z.output<z.ZodObject<typeof fields>>,
  context: z.core.ParsePayload,
): void {
  if (written.retryFor === undefined || written.retry !== undefined) return;
  for (const field of ["backoffDelay", "backoffMax"] as const) {
    if (parseDuration(written[field] ?? "") !== 0) continue;
    const problem = 'is zero, so the waits never add up to "retryFor"; raise it, or add "retry"';
    report(context, [field], problem);
  }
}

export const delivery = mapping(fields, {
  ...REFUSALS,
  maxBacklog: "is only for a Trigger or a Broker; here --max-backlog limits the backlog",
}).superRefine(checkRetryFor);

const maxBacklog = wholeNumber(1, BACKLOG_MAX)
  .optional()
  .describe("The most events that wait for one Trigger. Further ones become dead letters.");

/** Only a Trigger has its own copies of events, so only its backlog can be capped by itself. */
export const triggerDelivery = mapping({ ...fields, maxBacklog }, REFUSALS).superRefine(
  checkRetryFor,
);

/** For the mappings that hold a `delivery`, where its fields land when they lose an indent. */
export const STRAY_DELIVERY_FIELDS: Refusals = {
  ...Object.fromEntries(
    Object.keys(fields).map((name) => [name, `is not a field here; put ${name} under "delivery"`]),
  ),
  retries: "is not a field; write delivery: { retry: N }",
};

export type WrittenDelivery = z.output<typeof triggerDelivery>;
