import { z } from "zod";
import { isChildName } from "../../flow/child-names.ts";
import { describeValue } from "../diagnostics/wording.ts";
import { mapping } from "./mapping.ts";
import { namespaceName, resourceName, SUBDOMAIN, SUBDOMAIN_LENGTH_MAX } from "./names.ts";

const WORD = /^(?:[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?)?$/;
const WORD_RULE =
  'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';
const KEY_PROBLEM = `is not a valid key: after an optional prefix like "example.com/", use ${WORD_RULE}`;

function isKey(key: string): boolean {
  const slash = key.indexOf("/");
  const word = key.slice(slash + 1);
  if (word === "" || !WORD.test(word)) return false;
  return slash === -1 || (slash <= SUBDOMAIN_LENGTH_MAX && SUBDOMAIN.test(key.slice(0, slash)));
}

const labelKey = z.string().refine(isKey, KEY_PROBLEM);
const labelValue = z.string().regex(WORD, {
  error: ({ input }) => `must be ${WORD_RULE}, not ${describeValue(input)}`,
});
// Kubernetes allows capitals in an annotation's prefix, though not in a label's.
const annotationKey = z.string().refine((key) => isKey(key.toLowerCase()), KEY_PROBLEM);

const fields = {
  name: resourceName.describe("Unique among the resources of its kind in the namespace."),
  namespace: namespaceName.optional().describe("Defaults to the namespace of the command."),
  labels: z.record(labelKey, labelValue).optional().describe("For selecting resources."),
  annotations: z.record(annotationKey, z.string()).optional().describe("Kept as they are."),
};

export const metadata = mapping(fields);

/** For Channels and Subscriptions, which share their names with the children of flows. */
export const childlikeMetadata = mapping({
  ...fields,
  name: fields.name.refine((name) => !isChildName(name), {
    error: ({ input }) =>
      `${describeValue(input)} has a form that flows give to their children; choose another ending`,
  }),
});

export type WrittenMetadata = z.output<typeof metadata>;
