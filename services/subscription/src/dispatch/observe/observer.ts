import { type CloudEvent, carriedHeaders, type HeaderList } from "@millrace/events";
import { displayName, type Policy, type ResourceName, type Target } from "@millrace/model";
import type { SendResult } from "../transport/send.ts";
import type { RetryDecision } from "../failure/decide-retry.ts";
import type { SendFailure } from "../failure/send-failure.ts";

/** What logs, metrics and traces are told when an attempt begins. */
export interface AttemptInfo {
  readonly subscription: ResourceName;
  readonly policy: Policy;
  /** Undefined for a malformed message. */
  readonly event: CloudEvent | undefined;
  /** Counted from 1. It is 0 for an event that overflows, which gets no call. */
  readonly attempt: number;
  /** It is a dead letter on its way to the sink. */
  readonly toSink: boolean;
  /** The headers that came with the event. */
  readonly carried: HeaderList;
  /** Names the stored message, alike for each attempt and each Subscription that gets it. */
  readonly position: string;
  /** Set if this is one of a step's several calls. */
  readonly call?: { readonly label: string; readonly target: Target };
}

/** Such as `sequence/orders charge`. A source has one Subscription, which is no step. */
export function placeOf({ subscription, policy, toSink, call }: AttemptInfo): string {
  const words = [
    policy.flow ?? displayName(subscription),
    policy.step,
    call?.label,
    toSink && "sink",
  ];
  return words.filter(Boolean).join(" ");
}

/** With `undo`, the run's finished calls are undone before the event becomes a dead letter. */
export type Failed = SendFailure & { readonly decision: RetryDecision | { readonly kind: "undo" } };

export type Outcome = Exclude<SendResult, SendFailure> | Failed;

export interface Observation {
  /** Trace context for this attempt. It goes with the call, and on with the event. */
  readonly traceContext?: HeaderList;
  end(outcome: Outcome): void;
  /** After an attempt that failed for good. While the store is full, this comes late or never. */
  letterStored?(): void;
}

/** Is told as each attempt begins. Logs, metrics and traces each have one. */
export type Observer = (info: AttemptInfo) => Observation;

export function combine(observers: readonly Observer[]): Observer {
  return (info) => {
    const observations = observers.map((observe) => observe(info));
    return {
      traceContext: observations.find((each) => each.traceContext)?.traceContext,
      end(outcome) {
        for (const observation of observations) observation.end(outcome);
      },
      letterStored() {
        for (const observation of observations) observation.letterStored?.();
      },
    };
  };
}

/** The headers that follow an event, with this attempt's trace context if it has one. */
export function traced(carried: HeaderList, { traceContext }: Observation): HeaderList {
  return traceContext ? carriedHeaders([...traceContext, ...carried]) : carried;
}
