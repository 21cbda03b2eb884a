/** What a Sequence's step can do beyond one call: wait, fan out, and be undone. */

import type { FilterExpression } from "@millrace/events/filter";
import type { CallSpec, RequestSpec } from "./call.ts";
import type { DeliverySpec, Destination } from "./spec.ts";

/** What follows a failure for good: only a dead letter, or also the undoing of finished calls. */
export type OnFailure = "hold" | "undo";

/** Without a `ref` or a `uri`, it goes to the destination of the call that it undoes. */
export interface UndoSpec extends Destination {
  readonly request: RequestSpec;
  readonly delivery?: DeliverySpec;
}

/** One of the calls under `parallel`. */
export interface ParallelCall extends Destination, CallSpec {
  readonly name: string;
  readonly undo?: UndoSpec;
  readonly delivery?: DeliverySpec;
}

export interface WaitForSpec {
  readonly broker: string;
  readonly type?: string;
  readonly filters?: readonly FilterExpression[];
  /** An expression on the event that waits. */
  readonly key: string;
  /** An expression on the awaited event. It is `key` by default. */
  readonly eventKey?: string;
  readonly timeout: string;
  readonly onTimeout?: "fail" | "continue";
}

export type Wait =
  | { readonly kind: "delay"; readonly duration: string }
  | { readonly kind: "until"; readonly expression: string }
  | ({ readonly kind: "waitFor" } & WaitForSpec);

export type Task =
  | Wait
  | { readonly kind: "parallel"; readonly calls: readonly ParallelCall[] }
  | { readonly kind: "forEach"; readonly items: string; readonly concurrency?: number };

/** The fields that only a Sequence gives to a Subscription. A step that makes one call has no task. */
export interface TaskSpec {
  readonly task?: Task;
  readonly undo?: UndoSpec;
  /** Set on every step of a flow in which some call has an `undo`. */
  readonly onFailure?: OnFailure;
  /** Set on a `waitFor` and on the steps before it, which pass on the time that the run began. */
  readonly needsRunStart?: true;
}

/** On the Trigger that hears a `waitFor`'s events: what it does in the place of a call. */
export interface ListenSpec {
  /** The name of the step's Channel and Subscription. */
  readonly step: string;
  readonly eventKey: string;
}

export const ITEMS_MAX = 1_000;
export const PARALLEL_CALLS_MAX = 100;
export const ITEMS_AT_ONCE = 8;
export const WAIT_DAYS_MAX = 365;

export function taskOf({ task, undo, onFailure, needsRunStart }: TaskSpec): TaskSpec {
  return {
    ...(task && { task }),
    ...(undo && { undo }),
    ...(onFailure && { onFailure }),
    ...(needsRunStart && { needsRunStart }),
  };
}

export function isWait(task: Task | undefined): task is Wait {
  return task?.kind === "delay" || task?.kind === "until" || task?.kind === "waitFor";
}

/** Whether the step calls a destination of its own. Otherwise its Subscription has no subscriber. */
export function hasSubscriber(task: Task | undefined): boolean {
  return task === undefined || task.kind === "forEach";
}

/** What decides which events end a `waitFor`. An edit of any of it makes another step. */
export function awaitedBy(waitFor: WaitForSpec): unknown {
  const { broker, type, filters, key, eventKey = key } = waitFor;
  return { broker, type, filters, key, eventKey };
}
