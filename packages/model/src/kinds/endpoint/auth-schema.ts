import { z } from "zod";
import { endpointUrlProblem } from "../../manifest/destination/url.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { secretReference } from "../../manifest/schema/secret.ts";

/** Millrace writes these fields of a request for a token itself. */
const OWN_PARAMETERS: Readonly<Record<string, string>> = {
  client_id: "clientId",
  client_secret: "clientSecret",
  scope: "scopes",
};

const tokenUrl = z.string().superRefine((url, context) => {
  const problem = /^nats:/i.test(url) ? "must be an http or https URL" : endpointUrlProblem(url);
  report(context, [], problem);
});

const params = z.record(z.string(), z.string()).superRefine((written, context) => {
  for (const [name, field] of Object.entries(OWN_PARAMETERS)) {
    if (name in written) report(context, [name], `cannot be set here; write "${field}"`);
  }
});

const oauth2 = mapping({
  tokenUrl: tokenUrl.describe("Where tokens are fetched."),
  clientId: z.string().min(1).describe("The client's id."),
  clientSecret: secretReference.describe("The client's secret, as { secret: NAME }."),
  scopes: z.array(z.string().min(1)).optional().describe("The scopes to ask for."),
  params: params.optional().describe("Further fields of the request, such as audience."),
  style: z
    .enum(["header", "body"])
    .optional()
    .describe("Where the request has the id and the secret. header by default."),
});

const basic = mapping({
  username: z
    .string()
    .regex(/^[^:\p{Cc}]*$/u, 'must not hold ":", which ends a user name in basic authentication')
    .describe("The user's name."),
  password: secretReference.describe("The password, as { secret: NAME }."),
});

export const auth = mapping(
  {
    oauth2: oauth2.optional().describe("Fetches a bearer token with client credentials."),
    basic: basic.optional().describe("Basic authentication."),
  },
  {
    bearer: 'is not a field; write headers: { Authorization: { secret: NAME, prefix: "Bearer " } }',
  },
).superRefine((written, context) => {
  if (written.oauth2 && written.basic) {
    report(context, ["basic"], 'cannot stand beside "oauth2"; keep one');
  } else if (!written.oauth2 && !written.basic) {
    report(context, [], 'needs "oauth2" or "basic"');
  }
});
