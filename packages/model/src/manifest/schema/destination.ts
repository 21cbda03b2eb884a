import { z } from "zod";
import { isMeshKind } from "../../kinds/roles.ts";
import { spellingOf } from "../api-version.ts";
import { certificatesProblem } from "../destination/certificates.ts";
import { targetKindProblem, targetVersionProblem } from "../destination/target-kind.ts";
import { absoluteUriProblem, relativeUriProblem } from "../destination/url.ts";
import { ignoredSetting, mapping, type Refusals, refuseAll, report, retired } from "./mapping.ts";
import { namespaceName, resourceName } from "./names.ts";

const reference = mapping({
  apiVersion: z.string().optional().describe("The target's group and version."),
  kind: z
    .string()
    .optional()
    .describe(
      "Service (the default), Endpoint, EventTransform, Channel, Broker or a flow. Others are read as Service.",
    ),
  name: resourceName.describe("The target's name."),
  namespace: namespaceName.optional().describe("Defaults to this resource's namespace."),
  address: ignoredSetting,
}).superRefine(({ apiVersion, kind }, context) => {
  const kindProblem = targetKindProblem(kind ?? "Service", apiVersion);
  report(context, ["kind"], kindProblem);
  if (kindProblem === undefined && apiVersion !== undefined) {
    report(context, ["apiVersion"], targetVersionProblem(apiVersion, kind));
  }
});

export const destinationFields = {
  ref: z.union([resourceName, reference]).optional().describe("A resource, or a Service's name."),
  uri: z.string().optional().describe("A URL or nats:SUBJECT. Beside a ref, a relative URL."),
  CACerts: z
    .string()
    .superRefine((pem, context) => report(context, [], certificatesProblem(pem)))
    .optional()
    .describe("Authorities to trust for https, as PEM certificates."),
  audience: ignoredSetting,
};

export const ENDPOINT_FIELDS: Refusals = refuseAll(
  ["headers", "signingSecret", "auth"],
  'is not a field here; put it on an Endpoint, beside its "url", and name that with "ref"',
);

export const DESTINATION_REFUSALS: Refusals = {
  ...ENDPOINT_FIELDS,
  ...refuseAll(
    ["apiVersion", "kind", "name", "namespace"],
    'belongs inside "ref"; a bare reference is a retired spelling of ref: {apiVersion, kind, name}',
  ),
  dnsName: retired('"uri"'),
};

export type WrittenDestination = z.output<z.ZodObject<typeof destinationFields>>;

function uriProblem(uri: string, ref: WrittenDestination["ref"]): string | undefined {
  if (ref === undefined) return absoluteUriProblem(uri);
  const kind = typeof ref === "string" ? undefined : spellingOf(ref.kind)?.kind;
  if (!isMeshKind(kind)) return relativeUriProblem(uri);
  return `cannot stand beside a ref to a ${kind}, which is reached over NATS and has no paths`;
}

export function checkDestination(
  { ref, uri }: WrittenDestination,
  context: z.core.ParsePayload,
): void {
  if (uri !== undefined) report(context, ["uri"], uriProblem(uri, ref));
  else if (ref === undefined) report(context, [], 'needs a "ref" or a "uri"');
}

export const destination = mapping(destinationFields, DESTINATION_REFUSALS).superRefine(
  checkDestination,
);

/** Unlike other Destinations it may be empty, which means that there is no reply. */
export const reply = mapping(destinationFields, {
  ...DESTINATION_REFUSALS,
  channel: retired('"ref" or "uri" directly under "reply"'),
}).superRefine((written, context) => {
  if (Object.keys(written).length > 0) checkDestination(written, context);
});
