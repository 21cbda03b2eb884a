import type { DeliveryReport, RunSummary, Timeline } from "@millrace/api";
import { attemptsOf, type PlacedAttempt } from "@millrace/operations";
import { jsonWithEvent } from "../event-text.ts";

export function runJson({ run, state, started, entry, eventJson }: RunSummary): string {
  const { kind, namespace, name } = entry;
  return jsonWithEvent({ run, state, started, entry: { kind, namespace, name }, eventJson });
}

/** It is put together as text, so that the numbers in its events keep their digits. */
export function timelineJson(timeline: Timeline): string {
  const lines = (items: readonly string[]): string =>
    items.length === 0 ? "[]" : `[\n  ${items.join(",\n  ")}\n]`;
  const attempts = lines(attemptsOf(timeline).map(attemptJson));
  const deliveries = lines(timeline.deliveries.map(deliveryJson));
  const more = `"omitted":${timeline.omitted},"attempts":${attempts},"deliveries":${deliveries}`;
  return `${runJson(timeline).slice(0, -1)},${more}}`;
}

function attemptJson({ delivery, attempt }: PlacedAttempt): string {
  const { namespace, kind, subscription, flow, step = null } = delivery;
  const {
    number,
    time,
    durationMs,
    code = null,
    outcome,
    reason,
    response,
    call,
    deadLetter,
  } = attempt;
  const place = { namespace, kind, subscription, flow, step };
  const result = { code, outcome, reason, response, deadLetter };
  return JSON.stringify({ ...place, call, number, time, durationMs, ...result });
}

function deliveryJson(delivery: DeliveryReport): string {
  const { namespace, kind, subscription, flow, step, via, stored, state } = delivery;
  const { isPaused: paused, retry, schedule, matched, deadLetter, eventJson = "null" } = delivery;
  const place = { namespace, kind, subscription, flow, step };
  const progress = { via, stored, state, paused, retry, schedule, matched, deadLetter };
  return jsonWithEvent({ ...place, ...progress, eventJson });
}
