import { z } from "zod";
import { describeValue } from "../diagnostics/wording.ts";

const LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
export const SUBDOMAIN = new RegExp(`^${LABEL}(?:\\.${LABEL})*$`);
export const SUBDOMAIN_LENGTH_MAX = 253;

function dnsName(pattern: RegExp, lengthMax: number, punctuation: string): z.ZodString {
  const rule = `lower-case letters, digits${punctuation}, with a letter or digit at each end`;
  return z
    .string()
    .max(lengthMax)
    .regex(pattern, { error: ({ input }) => `must be ${rule}, not ${describeValue(input)}` });
}

export const resourceName = dnsName(SUBDOMAIN, SUBDOMAIN_LENGTH_MAX, ', "-" and "."');

export const namespaceName = dnsName(new RegExp(`^${LABEL}$`), 63, ' and "-"');

/** Of a step or a branch. */
export const partName = namespaceName.regex(/\D/, {
  error: "must not be all digits, which would read as a position in the flow",
});
