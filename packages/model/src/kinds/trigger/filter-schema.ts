import { cesqlProblem, type FilterExpression } from "@millrace/events/filter";
import { z } from "zod";
import { anyOf } from "../../manifest/diagnostics/wording.ts";
import { expression as jsonata } from "../../manifest/schema/expressions.ts";
import { mapping, report, retired } from "../../manifest/schema/mapping.ts";

const attributeName = z
  .string()
  .regex(
    /^[a-z][a-z\d]*$/,
    "is no attribute's name: use lower-case letters and digits, a letter first",
  );

// Knative passes over an empty expression, so that its Trigger gets every event.
const comparisons = z
  .record(attributeName, z.string().min(1))
  .refine((entries) => Object.keys(entries).length > 0, "must name at least one attribute");

const cesql = z.string().superRefine((text, context) => report(context, [], cesqlProblem(text)));

const nested: z.ZodType<FilterExpression> = z.lazy(() => expression);

const dialects = {
  exact: comparisons.optional().describe("Each attribute has this value."),
  prefix: comparisons.optional().describe("Each attribute starts with this."),
  suffix: comparisons.optional().describe("Each attribute ends with this."),
  all: z.array(nested).min(1).optional().describe("Every one of these holds."),
  any: z.array(nested).min(1).optional().describe("At least one of these holds."),
  not: nested.optional().describe("This does not hold."),
  cesql: cesql.optional().describe("A CloudEvents SQL expression is true."),
  jsonata: jsonata.optional().describe("A JSONata expression is true. It can read the data."),
};

const expression: z.ZodType<FilterExpression> = mapping(dialects, {
  sql: 'is the name that CloudEvents gives this dialect; write "cesql"',
})
  .superRefine((written, context) => {
    const [first, second] = Object.keys(written);
    if (first === undefined) report(context, [], `needs one of ${anyOf(Object.keys(dialects))}`);
    if (second !== undefined) {
      report(
        context,
        [second],
        `cannot stand beside "${first}"; give each an item of its own, under "all"`,
      );
    }
  })
  .meta({ id: "Filter" });

export const filters = z.array(expression);

export const attributeFilter = mapping(
  {
    attributes: z
      .record(attributeName, z.string())
      .optional()
      .describe("Each attribute has this value. An empty value stands for any."),
  },
  { sourceAndType: retired('"attributes"') },
);
