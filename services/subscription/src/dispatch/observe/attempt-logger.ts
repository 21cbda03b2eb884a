import { describeAwaited, formatDuration, noReplyCauseOf } from "@millrace/model";
import type { Log } from "@millrace/runtime";
import { type Observer, type AttemptInfo, type Failed, type Outcome, placeOf } from "./observer.ts";
import { briefCause } from "../failure/send-failure.ts";

const UUID = /^([0-9a-f]{8})-[0-9a-f-]{27}$/i;

/** One line for each attempt. */
export function attemptLogger(log: Log): Observer {
  return (info) => ({ end: (outcome) => logAttempt(log, info, outcome) });
}

function logAttempt(log: Log, info: AttemptInfo, outcome: Outcome): void {
  // An overflow is no attempt, and has a warning of its own that is not repeated for each event.
  if (outcome.kind === "interrupted" || info.attempt === 0) return;
  const { subscription, policy, event, attempt, toSink } = info;
  const { flow, step } = policy;
  const id = event?.attributes.get("id");
  const type = event?.attributes.get("type");
  const { namespace, name } = subscription;
  const fields = {
    namespace,
    subscription: name,
    flow,
    step,
    call: info.call?.label,
    toSink: toSink || undefined,
    id,
    type,
    attempt,
  };
  const what = `${placeOf(info)}: ${event ? String(id).replace(UUID, "$1") : "a malformed message"}`;

  if (outcome.kind === "failed") {
    const { reason, code, destination } = outcome.failure;
    const next = whatFollows(info, outcome);
    log.warn(
      { ...fields, reason, code, destination },
      `${what} failed (${briefCause(outcome.failure)}), ${next}`,
    );
    return;
  }
  const code = outcome.response?.status;
  if (outcome.filterError !== undefined) {
    log.warn(fields, `${what} counts as no match, as a filter failed`);
  } else if (outcome.deferral) {
    const { deferral } = outcome;
    if (deferral.kind === "scheduled")
      log.info(fields, `${what} ${waitText(info, deferral.dueMs)}`);
  } else if (policy.action.kind === "listen") {
    log.info(fields, `${what} heard`);
  } else if (outcome.isSkipped) {
    log.info(fields, `${what} skipped`);
  } else if (outcome.endedEarly) {
    const subscriber = policy.action.kind === "route" ? policy.action.subscriber : undefined;
    const cause = noReplyCauseOf(subscriber) ?? `the ${code} held no CloudEvent`;
    log.warn({ ...fields, code }, `${what} goes no further: ${cause}`);
  } else {
    log.info({ ...fields, code }, code ? `${what} delivered (${code})` : `${what} passed on`);
  }
}

function waitText({ policy: { action } }: AttemptInfo, dueMs: number): string {
  const due = new Date(dueMs).toISOString();
  if (action.kind !== "wait" || action.wait.kind !== "waitFor") return `waits until ${due}`;
  return `waits for ${describeAwaited(action.wait)}, until ${due} at most`;
}

function whatFollows({ toSink, call }: AttemptInfo, { decision }: Failed): string {
  if (decision.kind === "retry") return `retry in ${formatDuration(decision.delayMs)}`;
  if (decision.kind === "undo") return "undoing its finished calls";
  if (toSink) return "refused for good";
  return call ? "given up" : "dead letter";
}
