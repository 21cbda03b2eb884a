import {
  type Catalog,
  type Condition,
  DELIVERING,
  deliveringOf,
  type Resource,
  timestamp,
} from "@millrace/model";
import type { PresenceWatcher } from "@millrace/runtime";

/** Says why this gateway cannot read a WebhookSource's secret, or undefined if it can. */
export type MissingSecretOf = (
  source: Resource<"WebhookSource">,
) => { readonly problem: string; readonly advice: string; readonly since: string } | undefined;

/** What a gateway knows of deliveries, beyond what is stored. */
export interface Observations {
  readonly dispatchers: PresenceWatcher;
  readonly missingSecretOf: MissingSecretOf;
}

/**
 * The Delivering condition that this gateway reports to clients and to Prometheus. Each gateway has
 * its own secrets folder, so a missing secret is not stored, and each speaks for itself. It comes
 * before any other reason, because requests are refused meanwhile rather than held.
 */
export function deliveringAt(
  resource: Resource,
  catalog: Catalog,
  { dispatchers: { emptySince }, missingSecretOf }: Observations,
): Condition | undefined {
  const missing = resource.kind === "WebhookSource" && missingSecretOf(resource);
  if (!missing) return deliveringOf(resource, catalog, emptySince && timestamp(emptySince));
  return {
    type: DELIVERING,
    severity: "Info",
    status: "False",
    reason: "MissingSecret",
    message: `the gateway answers 503, as the secret ${resource.spec.secret} ${missing.problem}`,
    advice: missing.advice,
    lastTransitionTime: missing.since,
  };
}
