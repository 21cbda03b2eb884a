import { checkName, isExtension } from "@millrace/events";
import { z } from "zod";
import { delivery, duration } from "../../manifest/schema/delivery.ts";
import { destination } from "../../manifest/schema/destination.ts";
import { webhookTemplate } from "../../manifest/schema/expressions.ts";
import { headerSpellingProblem, headerTextProblem } from "../../manifest/schema/header-name.ts";
import { history } from "../../manifest/schema/history.ts";
import { mapping, report } from "../../manifest/schema/mapping.ts";
import { secretName } from "../../manifest/schema/secret.ts";
import { SPEC_REFUSALS } from "../../manifest/schema/spec.ts";
import { parseDuration } from "../../text/duration.ts";
import { PROVIDERS } from "./spec.ts";

const SETTABLE: readonly string[] = ["id", "type", "source", "subject"];

const hmac = mapping({
  header: z
    .string()
    .superRefine((name, context) => report(context, [], headerSpellingProblem(name)))
    .describe("The header that holds the signature."),
  prefix: z
    .string()
    .superRefine((text, context) => report(context, [], headerTextProblem(text)))
    .optional()
    .describe('What comes before the signature, such as "sha256=".'),
  algorithm: z.enum(["sha256", "sha1", "sha512"]).optional().describe("sha256 by default."),
  encoding: z.enum(["hex", "base64"]).optional().describe("hex by default."),
});

function attributeProblem(name: string): string | undefined {
  if (SETTABLE.includes(name)) return undefined;
  if (name !== name.toLowerCase()) return "must be in lower case, as every attribute's name is";
  if (!isExtension(name))
    return 'cannot be set; "id", "type", "source", "subject" and extensions can';
  const refusal = checkName(name);
  return refusal && `is not valid: ${refusal.message}`;
}

const attributeName = z
  .string()
  .superRefine((name, context) => report(context, [], attributeProblem(name)));

const event = z.record(attributeName, webhookTemplate);

const dedupe = duration.refine(
  (text) => (parseDuration(text) ?? Number.POSITIVE_INFINITY) >= 1_000,
  "must be at least 1s",
);

export const webhookSourceSpec = mapping(
  {
    provider: z.enum(PROVIDERS).describe("Who sends the requests, and so how they are signed."),
    secret: secretName.optional().describe("A file in --secrets. Each line is a valid secret."),
    hmac: hmac.optional().describe("For the provider hmac: how a request is signed."),
    event: event.optional().describe("Templates for id, type, source, subject and extensions."),
    dedupe: dedupe.optional().describe("How long a delivery id is remembered. 4d by default."),
    sink: destination.describe("Receives an event for each request."),
    delivery: delivery.optional().describe("Retries, timeout and dead-letter sink."),
    history,
  },
  SPEC_REFUSALS,
).superRefine((written, context) => {
  const { provider, secret } = written;
  if (provider === "none" && secret !== undefined) {
    report(context, ["secret"], 'would not be checked, as the provider is "none"; try "token"');
  } else if (provider !== "none" && secret === undefined) {
    report(context, ["secret"], "is required: the name of a file in --secrets");
  }
  if (provider === "hmac" && written.hmac === undefined) {
    report(context, ["hmac"], "is required, as in hmac: { header: X-Signature }");
  } else if (provider !== "hmac" && written.hmac !== undefined) {
    report(context, ["hmac"], `is only for the provider "hmac", and this one is "${provider}"`);
  }
});

export type WrittenWebhookSource = z.output<typeof webhookSourceSpec>;
