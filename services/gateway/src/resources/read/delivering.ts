import {
  type Condition,
  DELIVERING,
  deliveringOf,
  heldByRestore,
  isPassive,
  type Resource,
  timestamp,
} from "@millrace/model";
import type { PresenceWatcher } from "@millrace/runtime";
import type { Store } from "@millrace/store";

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
  { resources, holds }: Store,
  { dispatchers: { emptySince }, missingSecretOf }: Observations,
): Condition | undefined {
  const missing = resource.kind === "WebhookSource" && missingSecretOf(resource);
  if (!missing) {
    if (holds.restoredAt && !isPassive(resource)) return heldByRestore(holds.restoredAt);
    return deliveringOf(resource, resources, emptySince && timestamp(emptySince));
  }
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
