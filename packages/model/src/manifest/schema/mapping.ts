import { z } from "zod";
import type { FieldPath } from "../diagnostics/finding.ts";
import { nearest, suggest } from "../diagnostics/wording.ts";
import { isFields } from "../fields.ts";

/** For names that are not fields, but about which there is more to say than that. */
export type Refusals = Readonly<Record<string, string>>;

export function refuseAll(names: readonly string[], problem: string): Refusals {
  return Object.fromEntries(names.map((name) => [name, problem]));
}

export function retired(successor: string): string {
  return `is a retired spelling; write ${successor}`;
}

/** Reports a problem, if there is one, and keeps later checks of the value from piling on. */
export function report(
  context: z.core.ParsePayload,
  path: FieldPath,
  problem: string | undefined,
  params?: { readonly meant?: string; readonly offset?: number },
): void {
  if (problem === undefined) return;
  context.issues.push({
    code: "custom",
    input: context.value,
    path: [...path],
    message: problem,
    params,
  });
}

/**
 * An object that refuses unknown fields. zod's strict object reports them all as one issue, which
 * leaves no way to give each its own place and advice.
 */
export function mapping<Shape extends z.ZodRawShape>(
  shape: Shape,
  refusals: Refusals = {},
  params?: z.core.$ZodObjectParams,
): z.ZodObject<Shape> {
  const known = Object.keys(shape);
  const schema: z.ZodObject<Shape> = z.looseObject(shape, params);

  function checkNames(value: object, context: z.core.ParsePayload): void {
    const advised = new Set<string>();
    for (const name of Object.keys(value).filter((each) => !known.includes(each))) {
      const refusal = Object.hasOwn(refusals, name) ? refusals[name] : undefined;
      if (refusal === undefined) {
        const meant = nearest(name, known);
        report(context, [name], `is not a field; ${suggest(name, known)}`, { meant });
      } else if (!advised.has(refusal)) {
        // One piece of advice may cover several fields.
        advised.add(refusal);
        report(context, [name], refusal);
      }
    }
  }

  return schema
    .superRefine(checkNames, { when: ({ value }) => isFields(value) })
    .meta({ additionalProperties: false });
}

/** A setting of Knative's that is accepted, and dropped with a warning. */
export const ignoredSetting = z.unknown().optional().describe("Has no effect in Millrace.");
