import { type Kind, KINDS } from "@millrace/model";
import { z } from "zod";

export const nameSchema = z.object({
  kind: z.enum(Object.keys(KINDS) as Kind[]),
  namespace: z.string(),
  name: z.string(),
});

export const scopeSchema = nameSchema.partial();
