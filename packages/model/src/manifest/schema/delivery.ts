import { z } from "zod";
import { parseDuration } from "../../duration.ts";
import { DURATION_DAYS_MAX } from "../limits.ts";
import { UNSUPPORTED } from "../unsupported.ts";
import { describeValue, quote } from "../wording.ts";
import { destination } from "./destination.ts";
import { mapping, type Refusals, report, retired, unsupported } from "./mapping.ts";

const DURATION_MS_MAX = DURATION_DAYS_MAX * 24 * 60 * 60 * 1000;
/** Knative keeps the count in 32 bits. */
const RETRY_MAX = 2 ** 31 - 1;

function notADuration(value: unknown): string {
  const written = typeof value === "string" || typeof value === "number" ? String(value) : "";
  if (/^\d{1,12}(?:\.\d{1,12})?$/.test(written)) {
    return `needs a unit: write ${written}s for seconds or ${written}ms for milliseconds`;
  }
  return `must be a duration like 500ms, 3s, 1h30m or PT0.5S, not ${describeValue(value)}`;
}

function durationProblem(text: string): string | undefined {
  const ms = parseDuration(text);
  if (ms === undefined) return notADuration(text);
  if (ms <= DURATION_MS_MAX) return undefined;
  return `must be at most ${DURATION_DAYS_MAX} days, not ${quote(text)}`;
}

const duration = z
  .string({ error: ({ input }) => notADuration(input) })
  .superRefine((text, context) => report(context, [], durationProblem(text)));

function unquoteNumber(value: unknown): unknown {
  // "1.000" stays text and is refused, as it is a thousand in much of the world.
  return typeof value === "string" && /^[+-]?\d+(?:\.00?)?$/.test(value) ? Number(value) : value;
}

const retry = z.preprocess(
  unquoteNumber,
  z
    .int({
      error: ({ input }) =>
        `must be a whole number from 0 to ${RETRY_MAX}, not ${describeValue(input)}`,
    })
    .min(0)
    .max(RETRY_MAX),
);

const fields = {
  retry: retry.optional().describe("Retries after the first attempt."),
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
};

export const delivery = mapping(fields, {
  ...unsupported(UNSUPPORTED.deliveryFields),
  deadLetterSinkURI: retired("deadLetterSink: {uri: ...}"),
});

/** For the mappings that hold a `delivery`, where its fields land when they lose an indent. */
export const STRAY_DELIVERY_FIELDS: Refusals = Object.fromEntries(
  Object.keys(fields).map((name) => [name, `is not a field here; put ${name} under "delivery"`]),
);

export type WrittenDelivery = z.output<typeof delivery>;
