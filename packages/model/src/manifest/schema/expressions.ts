/** Fields that hold JSONata, either as one expression or as a template. */

import type { JsonTemplate } from "@millrace/expressions";
import {
  expressionProblem,
  isTemplate,
  type SyntaxProblem,
  templateProblem,
} from "@millrace/expressions/syntax";
import { z } from "zod";
import type { FieldPath } from "../diagnostics/finding.ts";
import { describeValue } from "../diagnostics/wording.ts";
import { report } from "./mapping.ts";

type Context = z.core.ParsePayload;

function reportSyntax(context: Context, path: FieldPath, problem: SyntaxProblem | undefined): void {
  report(context, path, problem?.message, { offset: problem?.offset });
}

/** YAML files give every scalar as text, but kubectl sends `page: 1` as a number. */
const scalar = z
  .union([z.string(), z.number(), z.boolean()], {
    error: ({ input }) =>
      input === undefined ? "is required" : `must be text, not ${describeValue(input)}`,
  })
  .transform(String);

export const expression = scalar.superRefine((text, context) =>
  reportSyntax(context, [], expressionProblem(text)),
);

export const template = scalar.superRefine((text, context) =>
  reportSyntax(context, [], templateProblem(text)),
);

const NAME_IS_FIXED = "is a name, which cannot be a template";

export const fixedName = z.string().refine((name) => !isTemplate(name), NAME_IS_FIXED);

function checkJson(value: unknown, path: FieldPath, context: Context): void {
  if (typeof value === "string") return reportSyntax(context, path, templateProblem(value));
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    const problem = 'is too large a number to be exact; write it as "{% DIGITS %}", in quotes';
    return report(context, path, problem);
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (isTemplate(String(key))) report(context, [...path, key], NAME_IS_FIXED);
    checkJson(child, [...path, key], context);
  }
}

export const jsonTemplate = z
  .unknown()
  .superRefine((value, context) => checkJson(value, [], context))
  .transform((value) => value as JsonTemplate);
