/** The fields with which a step waits. */

import { isTemplate } from "@millrace/expressions/syntax";
import { z } from "zod";
import { describeValue } from "../../manifest/diagnostics/wording.ts";
import { duration } from "../../manifest/schema/delivery.ts";
import { expression } from "../../manifest/schema/expressions.ts";
import { mapping, refuseAll, report } from "../../manifest/schema/mapping.ts";
import { resourceName } from "../../manifest/schema/names.ts";
import { parseDuration } from "../../text/duration.ts";
import { filters } from "../trigger/filter-schema.ts";
import { withAdvice } from "./advice.ts";

const delay = withAdvice(duration, (written) => {
  if (typeof written !== "string" || !/\{%|^data\.|\$/.test(written)) return undefined;
  return 'must be a fixed duration; for a time that comes from the event, write "until"';
});

const until = withAdvice(expression, (written) => {
  if (typeof written !== "string") return undefined;
  if (parseDuration(written) !== undefined)
    return 'must give a time; for a duration, write "delay"';
  if (!/^(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)/.test(written)) return undefined;
  return `is an expression, so write a fixed time in two pairs of quotes: '"2030-01-31T09:00:00Z"'`;
});

const key = withAdvice(expression, (written) => {
  if (typeof written !== "string" || !/^[^"'{]+\{%|%\}[^"']+$/.test(written.trim()))
    return undefined;
  return `is one expression, and not a template; join text with "&", as in data.shop & "/" & data.id`;
});

const type = z
  .string()
  .min(1)
  .refine((written) => !isTemplate(written), 'cannot be a template; match on data with "key"');

function notAMapping(input: unknown): string {
  const advice =
    typeof input === "string" && parseDuration(input) !== undefined
      ? 'to wait for a duration, write "delay"'
      : "write { broker: NAME, type: TYPE, key: EXPRESSION, timeout: DURATION }";
  return `must be a mapping, not ${describeValue(input)}; ${advice}`;
}

const waitFor = mapping(
  {
    broker: resourceName.describe("The Broker, in this namespace, that the event comes through."),
    type: type.optional().describe("The type of the awaited event."),
    filters: filters.min(1).optional().describe("A Trigger's filters, which must all hold."),
    key: key.describe("An expression on the event that waits, such as data.order."),
    eventKey: key.optional().describe("The same on the awaited event. key by default."),
    timeout: duration.optional().describe("How long to wait at most. It is required."),
    onTimeout: z.enum(["fail", "continue"]).optional().describe("fail by default."),
  },
  {
    ...refuseAll(["result", "when"], 'belongs beside "waitFor", and not inside it'),
    event: `is not a field; write the awaited event's type as "type"`,
  },
  { error: ({ input }) => notAMapping(input) },
)
  .superRefine((written, context) => {
    const { timeout } = written;
    if ((written.type ?? written.filters) === undefined) {
      report(context, [], 'needs a "type" or "filters"');
    }
    if (timeout === undefined) {
      report(context, [], 'needs a "timeout", such as 48h, so that no run waits for ever');
    } else if (parseDuration(timeout) === 0) report(context, ["timeout"], "must be above zero");
  })
  .meta({ required: ["broker", "key", "timeout"] });

export const waitFields = {
  delay: delay.optional().describe("Holds each event this long."),
  until: until.optional().describe("Holds each event until this RFC 3339 time."),
  waitFor: waitFor.optional().describe("Holds each event until another comes through a Broker."),
};
