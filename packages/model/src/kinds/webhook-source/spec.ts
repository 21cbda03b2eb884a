import type { DeliverySpec, Destination } from "../../policy/spec.ts";
import type { HistorySpec } from "../../resource/history-spec.ts";

export const PROVIDERS = [
  "github",
  "gitlab",
  "stripe",
  "slack",
  "shopify",
  "standard",
  "hmac",
  "token",
  "none",
] as const;

export type Provider = (typeof PROVIDERS)[number];

/** How the provider `hmac` signs a body. The defaults are `sha256` and `hex`. */
export interface HmacSpec {
  readonly header: string;
  readonly prefix?: string;
  readonly algorithm?: "sha256" | "sha1" | "sha512";
  readonly encoding?: "hex" | "base64";
}

export interface WebhookSourceSpec {
  readonly provider: Provider;
  /** The name of a file in `--secrets`. Every provider but `none` has one. */
  readonly secret?: string;
  readonly hmac?: HmacSpec;
  /** A template for each attribute that it sets: `id`, `type`, `source`, `subject` or an extension. */
  readonly event?: Readonly<Record<string, string>>;
  /** How long a delivery id is remembered, as a duration. */
  readonly dedupe?: string;
  readonly sink: Destination;
  readonly delivery?: DeliverySpec;
  readonly history?: HistorySpec;
}

/** Stripe retries a delivery for three days. */
export const DEFAULT_DEDUPE = "4d";
