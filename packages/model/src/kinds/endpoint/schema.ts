import { z } from "zod";
import { endpointUrlProblem } from "../../manifest/destination/url.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { natsSubjectOf } from "../../policy/destination.ts";
import { headers, secretName } from "./header-schema.ts";

export const endpointSpec = mapping({
  url: z
    .string()
    .superRefine((url, context) => report(context, [], endpointUrlProblem(url)))
    .describe("Where the service listens: an http or https URL, or nats:SUBJECT."),
  headers: headers.optional().describe("Sent with every call."),
  signingSecret: secretName.optional().describe("Signs every call, as Standard Webhooks."),
}).superRefine((written, context) => {
  if (natsSubjectOf(written.url) === undefined) return;
  for (const [name, source] of Object.entries(written.headers ?? {})) {
    if (typeof source === "string") continue;
    const problem =
      'cannot come from a secret beside a "nats:" url: its value would pass through NATS';
    report(context, ["headers", name], problem);
  }
});

export type WrittenEndpoint = z.output<typeof endpointSpec>;
