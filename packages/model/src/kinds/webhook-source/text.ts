import type { Refusals } from "../../status/activity.ts";
import { code, type Detail, onOneLine, prose } from "../../text/details.ts";
import { count } from "../../text/text.ts";
import { DEFAULT_DEDUPE, type HmacSpec, type WebhookSourceSpec } from "./spec.ts";

export function describeWebhook(spec: WebhookSourceSpec): Detail[] {
  const { provider, secret, hmac, event = {}, dedupe = DEFAULT_DEDUPE } = spec;
  const templates = Object.entries(event).map(([name, text]) => `${name} = ${onOneLine(text)}`);
  return [
    ...prose("provider", provider === "none" ? "none, so no signature is checked" : provider),
    ...prose("signature", hmac && signatureText(hmac)),
    ...prose("secret", secret),
    ...prose("dedupe", `a delivery's id is remembered for ${dedupe}`),
    ...code("event", templates),
  ];
}

function signatureText({
  header,
  prefix,
  algorithm = "sha256",
  encoding = "hex",
}: HmacSpec): string {
  return `${algorithm} as ${encoding}, in ${header}${prefix ? `, after "${prefix}"` : ""}`;
}

/** Such as `12 requests (signature 9, timestamp 3)`, with the commonest cause first. */
export function describeRefusalCounts({ counts }: Refusals): string {
  const causes = Object.entries(counts).sort(([, one], [, other]) => other - one);
  const total = causes.reduce((sum, [, amount]) => sum + amount, 0);
  return `${count(total, "request")} (${causes.map((each) => each.join(" ")).join(", ")})`;
}
