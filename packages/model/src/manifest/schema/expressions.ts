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
import { describeValue, nearest, quote } from "../diagnostics/wording.ts";
import { report } from "./mapping.ts";

type Context = z.core.ParsePayload;

export const RESULT_VARIABLES = ["$response"];
const WEBHOOK_VARIABLES = ["$headers", "$query"];
export const ITEM_VARIABLES = ["$item", "$index"];
export const UNDO_VARIABLES = ["$result"];

function adviceOn({ name, choices }: NonNullable<SyntaxProblem["unknown"]>): string {
  if (RESULT_VARIABLES.includes(name)) {
    if (choices.includes("$result")) return `in an "undo", the response's body is "$result"`;
    return 'only the templates in "result" have it';
  }
  if (WEBHOOK_VARIABLES.includes(name)) return `only a WebhookSource's "event" has it`;
  if (ITEM_VARIABLES.includes(name)) {
    return 'only the "request", "result" and "undo" of a step with "forEach" have it';
  }
  if (UNDO_VARIABLES.includes(name)) {
    if (choices.includes("$response")) return `here the response's body is "$response.body"`;
    return 'only the request of an "undo" has it';
  }
  const meant = nearest(name, choices);
  if (meant !== undefined) return `did you mean ${quote(meant)}?`;
  return `JSONata has no such name, and the event's fields take no "$"`;
}

function reportSyntax(context: Context, path: FieldPath, problem: SyntaxProblem | undefined): void {
  if (problem === undefined) return;
  const { message, offset, unknown } = problem;
  const detail = unknown ? `, ${quote(unknown.name)}; ${adviceOn(unknown)}` : "";
  report(context, path, message + detail, { offset });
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

export function templateWith(variables: readonly string[]): z.ZodType<string> {
  return scalar.superRefine((text, context) =>
    reportSyntax(context, [], templateProblem(text, variables)),
  );
}

export const webhookTemplate = templateWith(WEBHOOK_VARIABLES);

const NAME_IS_FIXED = "is a name, which cannot be a template";

export const fixedName = z.string().refine((name) => !isTemplate(name), NAME_IS_FIXED);

/** Checks each template in a JSON value. */
export function checkJson(
  value: unknown,
  path: FieldPath,
  context: Context,
  variables: readonly string[],
): void {
  if (typeof value === "string") {
    return reportSyntax(context, path, templateProblem(value, variables));
  }
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    const problem = 'is too large a number to be exact; write it as "{% DIGITS %}", in quotes';
    return report(context, path, problem);
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    if (isTemplate(String(key))) report(context, [...path, key], NAME_IS_FIXED);
    checkJson(child, [...path, key], context, variables);
  }
}

export function jsonTemplateWith(variables: readonly string[]): z.ZodType<JsonTemplate> {
  return z
    .unknown()
    .superRefine((value, context) => checkJson(value, [], context, variables))
    .transform((value) => value as JsonTemplate);
}
