import { createHash } from "node:crypto";
import type { HeaderList } from "@millrace/events";
import { type Target, uriOf } from "@millrace/model";
import { headerValue } from "@millrace/store";
import {
  type Attributes,
  type Context,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { type IdGenerator, RandomIdGenerator } from "@opentelemetry/sdk-trace-base";
import {
  type AttemptInfo,
  type Observer,
  type Outcome,
  placeOf,
} from "../dispatch/observe/observer.ts";
import { resultOf } from "./result.ts";

const W3C = new W3CTraceContextPropagator();
const LONGEST_VALUE = 256;

/**
 * Derives a trace id from an event's position in its stream. An event that arrived without a trace
 * then has the same trace id on every attempt, replica and Subscription. Those spans get no parent,
 * because tracing back ends show a parent that never arrives as a broken trace.
 */
export class PositionIds implements IdGenerator {
  /**
   * The position for the span that is about to start. The SDK passes no arguments to a generator.
   */
  position = "";
  readonly generateSpanId = new RandomIdGenerator().generateSpanId;

  generateTraceId(): string {
    return createHash("sha256").update(this.position).digest("hex").slice(0, 32);
  }
}

/** One span for each attempt. */
export function traceAttempts(tracer: Tracer, ids: PositionIds): Observer {
  return (info) => {
    ids.position = info.position;
    const span = tracer.startSpan(placeOf(info), { kind: SpanKind.CLIENT }, parentOf(info));
    return {
      traceContext: contextOf(span),
      end(outcome) {
        if (span.isRecording()) describe(span, info, outcome);
        span.end();
      },
    };
  };
}

/**
 * Prefers the trace header, which names the last hop. The event's attribute names only its origin.
 */
function parentOf({ carried, event }: AttemptInfo): Context {
  const fromHeaders = extract((name) => headerValue(carried, name));
  if (trace.getSpanContext(fromHeaders)) return fromHeaders;
  return extract((name) => event?.attributes.get(name)?.toString());
}

function extract(read: (name: string) => string | undefined): Context {
  return W3C.extract(ROOT_CONTEXT, undefined, { get: (_, name) => read(name), keys: () => [] });
}

function contextOf(span: Span): HeaderList {
  const headers: [string, string][] = [];
  W3C.inject(trace.setSpan(ROOT_CONTEXT, span), undefined, {
    set: (_, name, value) => value !== "" && headers.push([name, value]),
  });
  return headers;
}

/** Nothing here comes from an event's data or from a response's body, which may hold anything. */
function describe(span: Span, info: AttemptInfo, outcome: Outcome): void {
  const { subscription, policy, event, attempt, toSink } = info;
  const { action } = policy;
  const subscriber = action.kind === "route" ? action.subscriber : undefined;
  const sink = action.kind === "hold" ? undefined : action.deadLetterSink;
  const target = toSink ? sink : (info.call?.target ?? subscriber);
  const attribute = (name: string): string | undefined =>
    event?.attributes.get(name)?.toString().slice(0, LONGEST_VALUE);
  span.setAttributes({
    "millrace.namespace": subscription.namespace,
    "millrace.kind": subscription.kind,
    "millrace.name": subscription.name,
    "millrace.flow": policy.flow?.split("/")[1],
    "millrace.step": policy.step,
    "millrace.call": info.call?.label,
    "millrace.attempt": attempt,
    "millrace.outcome": resultOf(info, outcome) ?? "interrupted",
    "cloudevents.event_id": attribute("id"),
    "cloudevents.event_type": attribute("type"),
    ...(target && destinationAttributes(target, outcome)),
  });
  if (outcome.kind !== "failed") return;
  const { reason, code } = outcome.failure;
  span.setAttribute("error.type", reason === "status" ? String(code) : reason);
  span.setStatus({ code: SpanStatusCode.ERROR });
}

function destinationAttributes(target: Target, outcome: Outcome): Attributes {
  if (target.kind !== "http") return { "millrace.destination": uriOf(target) };
  // The query and the user info are left out, since they can hold credentials.
  const { origin, hostname, pathname } = new URL(target.url);
  return {
    "millrace.destination": origin + pathname,
    "server.address": hostname,
    "http.response.status_code": statusOf(outcome),
  };
}

function statusOf(outcome: Outcome): number | undefined {
  if (outcome.kind === "accepted") return outcome.response?.status;
  const isAnswered = outcome.kind === "failed" && outcome.failure.reason === "status";
  return isAnswered ? outcome.failure.code : undefined;
}
