import type { CloudEvent } from "@millrace/events";
import { displayName, formatDuration, type Policy, type ResourceName } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import type { Failure } from "@millrace/store";
import type { Arrival } from "./courier.ts";
import type { Setback, Verdict } from "./verdict.ts";

export interface JournalEntry {
  readonly subscription: ResourceName;
  readonly policy: Policy;
  readonly event: CloudEvent | undefined;
  readonly attempt: number;
  /** It is a dead letter on its way to the sink. */
  readonly toSink?: boolean;
}

type Outcome = Extract<Arrival, { kind: "taken" }> | (Setback & { readonly verdict: Verdict });

const UUID = /^([0-9a-f]{8})-[0-9a-f-]{27}$/i;
const DETAIL_LENGTH = 60;

/** One line for each attempt. */
export function logDelivery(log: Log, entry: JournalEntry, outcome: Outcome): void {
  const { subscription, policy, event, attempt, toSink } = entry;
  const { flow, step } = policy;
  const id = event?.attributes.get("id");
  const type = event?.attributes.get("type");
  const { namespace, name } = subscription;
  const fields = { namespace, subscription: name, flow, step, toSink, id, type, attempt };
  const where = (flow ? `${flow} ${step}` : displayName(subscription)) + (toSink ? " sink" : "");
  const what = `${where}: ${event ? String(id).replace(UUID, "$1") : "a malformed message"}`;

  if (outcome.kind === "setback") {
    const { reason, code, destination } = outcome.failure;
    const next =
      outcome.verdict.kind === "retry"
        ? `retry in ${formatDuration(outcome.verdict.delayMs)}`
        : toSink
          ? "refused for good"
          : "dead letter";
    log.warn(
      { ...fields, reason, code, destination },
      `${what} failed (${causeOf(outcome.failure)}), ${next}`,
    );
    return;
  }
  const code = outcome.response?.status;
  if (outcome.endedEarly) {
    log.warn({ ...fields, code }, `${what} goes no further: the ${code} held no CloudEvent`);
  } else {
    log.info({ ...fields, code }, code ? `${what} delivered (${code})` : `${what} passed on`);
  }
}

/** A response's body is left out: it is the subscriber's text, and may hold anything. */
function causeOf({ reason, code, detail }: Failure): string {
  if (reason === "status") return String(code);
  if (reason !== "network") return reason;
  const cause = Buffer.from(detail).toString().replace("dispatch error: ", "");
  return cause.slice(0, DETAIL_LENGTH);
}
