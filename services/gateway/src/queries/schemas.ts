import { fieldMeantBy, isField } from "@millrace/events";
import { z } from "zod";
import { nameSchema } from "../resources/names.ts";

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
