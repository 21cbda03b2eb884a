import { z } from "zod";
import { endpointUrlProblem } from "../../manifest/destination/url.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { secretName, secretReference } from "../../manifest/schema/secret.ts";
import { natsSubjectOf } from "../../policy/destination.ts";
import { auth } from "./auth-schema.ts";
import { headers } from "./header-schema.ts";

const plainUrl = z
  .string()
  .superRefine((url, context) => report(context, [], endpointUrlProblem(url)));

const url = z.union([plainUrl, secretReference], {
  error: ({ input }) =>
    input === undefined ? "is required" : "must be a URL, or { secret: NAME }",
});

export const endpointSpec = mapping({
  url: url.describe(
    "Where the service listens: an http or https URL, nats:SUBJECT, or { secret: NAME }.",
  ),
  headers: headers.optional().describe("Sent with every call."),
  signingSecret: secretName.optional().describe("Signs every call, as Standard Webhooks."),
  auth: auth.optional().describe("Sets Authorization on every call."),
}).superRefine((written, context) => {
  const isNats = typeof written.url === "string" && natsSubjectOf(written.url) !== undefined;
  const viaNats = 'beside a "nats:" url: its value would pass through NATS';
  if (isNats && written.auth) report(context, ["auth"], `cannot stand ${viaNats}`);
  for (const [name, source] of Object.entries(written.headers ?? {})) {
    if (isNats && typeof source !== "string") {
      report(context, ["headers", name], `cannot come from a secret ${viaNats}`);
    } else if (written.auth && /^authorization$/i.test(name)) {
      report(context, ["headers", name], 'cannot stand beside "auth", which sets it; keep one');
    }
  }
});

export type WrittenEndpoint = z.output<typeof endpointSpec>;
