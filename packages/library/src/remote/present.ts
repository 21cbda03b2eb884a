/**
 * Converts the gateway's answers to the public types. Each field is copied by name, so that no
 * internal field becomes public by accident.
 */

import type * as api from "@millrace/api";
import { conditionOf, displayName, isReady, nameOf, type ResourceName } from "@millrace/model";
import { holdLines, holdOf, stoppedLines, turnedAwayLines } from "@millrace/operations";
import type {
  DeadLetter,
  Description,
  Finding,
  Place,
  Resource,
  Retry,
  Schedule,
  Sighting,
  Step,
} from "../client-types.ts";
import { fromJsonText } from "./event.ts";

export function presentResource(summary: api.Summary): Resource {
  const { apiVersion, kind, metadata, spec, status } = summary.resource;
  const hold = holdOf(summary);
  const whyNotReady = isReady(status) ? undefined : conditionOf(status, "Ready")?.message;
  return {
    target: displayName(nameOf(summary.resource)),
    namespace: metadata.namespace,
    ready: isReady(status),
    paused: summary.pauses.length > 0,
    notes: [
      ...(whyNotReady ? [whyNotReady] : []),
      ...(hold ? holdLines(hold) : []),
      ...stoppedLines(status.stopped),
      ...turnedAwayLines(summary.resource),
    ],
    backlog: summary.backlog,
    ...(summary.scheduled !== undefined && { scheduled: summary.scheduled }),
    deadLetters: summary.deadLetters,
    ...presentTurnedAway(summary.resource),
    object: {
      apiVersion,
      kind,
      metadata: { ...metadata },
      spec: { ...spec },
      status: { ...status },
    },
  };
}

function presentTurnedAway({
  kind,
  status,
}: api.Served): Pick<Resource, "filterErrors" | "refusals"> {
  if (kind === "Trigger" && status.filterErrors) {
    const { count, lastTime, lastMessage } = status.filterErrors;
    return { filterErrors: { count, lastTime: new Date(lastTime), lastMessage } };
  }
  if (kind !== "WebhookSource" || status.refusals === undefined) return {};
  const latest = status.refusals.latest.map(({ time, cause, message }) => ({
    time: new Date(time),
    cause,
    message,
  }));
  return { refusals: { counts: status.refusals.counts, latest } };
}

export function presentDescription(description: api.Description): Description {
  const steps = description.subscriptions.map((report) => ({
    ...presentResource(report),
    step: report.stage?.label,
    delivery: { ...report.delivery },
    givesUpAfterMs: report.givesUpAfterMs,
    ...presentRetrying(report),
  }));
  return { ...presentResource(description), steps, ...presentHistory(description) };
}

function presentRetrying({ retrying }: api.SubscriptionReport): Pick<Step, "retrying"> {
  if (retrying === undefined) return {};
  const { count, next } = retrying;
  return { retrying: { count, next: { ...presentRetry(next), run: next.run } } };
}

function presentHistory({ history }: api.Description): Pick<Description, "history"> {
  if (history === undefined) return {};
  const { keepMs, index, off } = history;
  return { history: { keepMs, index, off } };
}

export function presentRetry({ attempts, lastError, nextAttempt }: api.RetryReport): Retry {
  return { attempts, lastError, nextAttempt: new Date(nextAttempt) };
}

export function presentSchedule({ due, awaits, key }: api.ScheduleReport): Schedule {
  return { due: new Date(due), ...(awaits !== undefined && { awaits, key }) };
}

export function presentPlace({ kind, namespace, subscription, flow, step }: api.Place): Place {
  return { target: displayName({ kind, name: subscription }), namespace, flow, step };
}

export function presentFinding(finding: api.Finding): Finding {
  const { id, source, type, state, deadLetter, run, retry, schedule } = finding;
  const event = { id, source, type };
  return {
    ...presentPlace(finding),
    event,
    state,
    deadLetterId: deadLetter?.id,
    run,
    retry: retry && presentRetry(retry),
    ...(schedule && { schedule: presentSchedule(schedule) }),
  };
}

export function presentSighting(sighting: api.Sighting): Sighting {
  return {
    ...(hasPlace(sighting) && presentPlace(sighting)),
    event: fromJsonText(sighting.eventJson),
    state: sighting.state,
    time: new Date(sighting.time),
    deadLetterId: sighting.deadLetter?.id,
    run: sighting.run,
  };
}

function hasPlace(sighting: api.Sighting): sighting is api.Sighting & api.Place {
  return sighting.subscription !== undefined;
}

export function presentLetter(letter: api.DeadLetter): DeadLetter {
  const { id, reason, code, response, destination, request, attempts, takenBySink } = letter;
  return {
    id,
    ...presentPlace(letter),
    event: fromJsonText(letter.eventJson),
    reason,
    code,
    response,
    destination,
    ...(request !== undefined && { request }),
    ...(letter.call !== undefined && { call: letter.call }),
    ...(letter.undo !== undefined && { undo: letter.undo }),
    attempts,
    time: new Date(letter.time),
    takenBySink,
    run: letter.run,
  };
}

export function presentName(name: ResourceName): Pick<Resource, "target" | "namespace"> {
  return { target: displayName(name), namespace: name.namespace };
}
