import { isField } from "@millrace/events";
import { z } from "zod";
import { nameSchema } from "../resources/names.ts";

export const targetSchema = nameSchema.extend({ step: z.string().optional() });

export const whereSchema = z
  .array(
    z.object({
      field: z.string().max(1_024).refine(isField, "a field is an attribute or data.PATH"),
      value: z.string(),
    }),
  )
  .max(100);
