import type { HmacSpec, Provider, WebhookSourceSpec } from "@millrace/model";
import type { Scheme } from "../scheme.ts";
import { bodySignature, NONE, TOKEN } from "./generic.ts";
import { GITHUB } from "./github.ts";
import { GITLAB } from "./gitlab.ts";
import { SHOPIFY } from "./shopify.ts";
import { SLACK } from "./slack.ts";
import { STANDARD } from "./standard.ts";
import { STRIPE } from "./stripe.ts";

/** Every request asks for its source's scheme, and an edit of the source makes a new spec. */
const hmacSchemes = new WeakMap<HmacSpec, Scheme>();

const SCHEMES: Readonly<Record<Provider, (hmac: HmacSpec | undefined) => Scheme>> = {
  github: () => GITHUB,
  gitlab: () => GITLAB,
  stripe: () => STRIPE,
  slack: () => SLACK,
  shopify: () => SHOPIFY,
  standard: () => STANDARD,
  hmac(hmac) {
    if (hmac === undefined) throw new Error('the provider "hmac" has no spec.hmac');
    const scheme = hmacSchemes.get(hmac) ?? { ...NONE, signature: bodySignature(hmac) };
    hmacSchemes.set(hmac, scheme);
    return scheme;
  },
  token: () => TOKEN,
  none: () => NONE,
};

export function schemeOf({ provider, hmac }: Pick<WebhookSourceSpec, "provider" | "hmac">): Scheme {
  return SCHEMES[provider](hmac);
}
