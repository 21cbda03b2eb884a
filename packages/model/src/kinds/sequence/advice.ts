import { z } from "zod";
import { report } from "../../manifest/schema/mapping.ts";

/**
 * Looks for a well-known mistake before `schema` does its checks. JSONata's complaint about
 * `until: 3d` would be true, and would not say that `delay` is meant.
 */
export function withAdvice<T>(
  schema: z.ZodType<T>,
  adviceOn: (written: unknown) => string | undefined,
): z.ZodType<T> {
  return z.preprocess((written, context) => {
    report(context, [], adviceOn(written));
    return written;
  }, schema);
}
