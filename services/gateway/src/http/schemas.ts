import { fieldMeantBy, isField } from "@millrace/events";
import { ALL_KINDS } from "@millrace/model";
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
