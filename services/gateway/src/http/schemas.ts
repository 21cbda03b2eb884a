import { fieldMeantBy, isField } from "@millrace/events";
import { ALL_KINDS } from "@millrace/model";
import { isRunId } from "@millrace/store";
import { z } from "zod";

export const nameSchema = z.object({
  kind: z.enum(ALL_KINDS),
  namespace: z.string(),
  name: z.string(),
});

export const scopeSchema = nameSchema.partial();

export const targetSchema = nameSchema.extend({ step: z.string().optional() });

function notAField(text: string): string {
  const meant = fieldMeantBy(text);
  return `a field is an attribute or data.PATH${meant ? `; write ${meant}` : ""}`;
}

export const whereSchema = z
  .array(
    z.object({
      field: z
        .string()
        .max(1_024)
        .refine(isField, { error: ({ input }) => notAField(String(input)) }),
      value: z.string(),
    }),
  )
  .max(100);

export const runSchema = z.string().refine(isRunId, "a run's id looks like 3f9a1c2e7b4d-17");

export const selectionFields = {
  where: whereSchema.optional(),
  since: z.iso.datetime({ offset: true }).optional(),
  until: z.iso.datetime({ offset: true }).optional(),
};
