import type { CloudEvent } from "@millrace/events";
import { displayName, formatDuration, type Policy, type ResourceName } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import type { Arrival } from "./courier.ts";
import type { Setback, Verdict } from "./verdict.ts";

export interface JournalEntry {
  readonly subscription: ResourceName;
  readonly policy: Policy;
  readonly event: CloudEvent | undefined;
  readonly attempt: number;
}

type Outcome = Extract<Arrival, { kind: "taken" }> | (Setback & { readonly verdict: Verdict });

/** One line for each attempt. Attributes hold no control characters, so they are safe to print. */
export function logDelivery(log: Log, entry: JournalEntry, outcome: Outcome): void {
  const { subscription, policy, event, attempt } = entry;
  const { flow, step } = policy;
  const id = event?.attributes.get("id");
  const type = event?.attributes.get("type");
  const fields = { namespace: subscription.namespace, subscription: subscription.name, flow, step };
  const where = flow ? `${flow} step ${step}` : displayName(subscription);
  const subject = `${where}: ${event ? `${type} ${id}` : "a malformed message"}`;

  if (outcome.kind === "taken") {
    const code = outcome.response?.status;
    log.info({ ...fields, id, type, attempt, code }, `${subject} delivered (${code ?? "stored"})`);
    return;
  }
  const { reason, code } = outcome.failure;
  const cause = reason === "status" ? code : reason;
  const next =
    outcome.verdict.kind === "retry"
      ? `retrying in ${formatDuration(outcome.verdict.delayMs)}`
      : "it is a dead letter";
  log.warn(
    { ...fields, id, type, attempt, reason, code },
    `${subject} failed (${cause}) on attempt ${attempt}; ${next}`,
  );
}
