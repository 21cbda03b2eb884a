/** Converts history's answers to the public types, field by field as `present.ts` does. */

import type * as api from "@millrace/api";
import { displayName } from "@millrace/model";
import { attemptsAt, attemptsOf, type PlacedAttempt } from "@millrace/operations";
import type { Attempt, Delivery, Left, Reach, Run, Timeline } from "../client-types.ts";
import { fromJsonText } from "./event.ts";
import { presentPlace, presentRetry, presentSchedule } from "./present.ts";

export function presentRun({ run, state, started, entry, eventJson }: api.RunSummary): Run {
  return {
    run,
    state,
    started: new Date(started),
    target: displayName(entry),
    namespace: entry.namespace,
    event: fromJsonText(eventJson),
  };
}

export function presentTimeline(timeline: api.Timeline): Timeline {
  return {
    ...presentRun(timeline),
    attempts: attemptsOf(timeline).map(presentAttempt),
    deliveries: timeline.deliveries.map(presentDelivery),
    omitted: timeline.omitted,
  };
}

function presentAttempt({ delivery, attempt }: PlacedAttempt): Attempt {
  const { number, durationMs, code, outcome, reason, response, call, deadLetter } = attempt;
  const time = new Date(attempt.time);
  return {
    ...presentPlace(delivery),
    number,
    time,
    durationMs,
    code,
    outcome,
    reason,
    response,
    ...(call !== undefined && { call }),
    ...(deadLetter !== undefined && { deadLetterId: deadLetter }),
  };
}

function presentDelivery(delivery: api.DeliveryReport): Delivery {
  const { via, state, eventJson, retry, schedule, matched, deadLetter } = delivery;
  return {
    ...presentPlace(delivery),
    via,
    stored: new Date(delivery.stored),
    event: eventJson === undefined ? undefined : fromJsonText(eventJson),
    state,
    paused: delivery.isPaused,
    attempts: attemptsAt(delivery).map((attempt) => presentAttempt({ delivery, attempt })),
    retry: retry && presentRetry(retry),
    ...(schedule && { schedule: presentSchedule(schedule) }),
    matched: matched?.map((name) => displayName({ kind: "Trigger", name })),
    deadLetter: deadLetter && { id: deadLetter.id, state: deadLetter.state },
  };
}

export function presentReach({ keptSince, off }: api.Reach): Reach {
  return {
    ...(keptSince !== undefined && { keptSince: new Date(keptSince) }),
    ...(off !== undefined && { off }),
  };
}

export function presentLeft(left: api.Left): Left {
  return left.map(({ count, cause }) => ({ count, cause }));
}
