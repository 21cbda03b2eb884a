/**
 * A run's progress is what a Sequence remembers of it beside the event: which calls could be undone,
 * and how far the current step has come. It travels in the event's message, so it needs no store of
 * its own, and a dead letter, a replay and `erase` all take it along.
 */

import type { Message } from "@millrace/events";
import { type DeadReason, KIB, type UndoPlan } from "@millrace/model";
import { headerValue } from "../nats/headers.ts";

/** A finished call that has an `undo`. */
export interface Undoable {
  /** The name of its plan. */
  readonly plan: string;
  /** The call's `Idempotency-Key`. */
  readonly key: string;
  /** In a `forEach`, the item's index. */
  readonly index?: number;
  /** The JSON of `$item` and `$result`, each only if the undo reads it. */
  readonly item?: string;
  readonly result?: string;
}

/** One call of a `parallel` or a `forEach` that has succeeded, or was skipped. */
export interface FinishedCall {
  /** The JSON for each name in the call's `result`. Unset once the event's data holds them. */
  readonly members?: readonly (readonly [name: string, json: string])[];
  /** In a `forEach` whose results are in the event's data: its place in their lists. */
  readonly index?: number;
}

/** One of a step's calls that waits for a retry. */
export interface CallRetry {
  readonly attempts: number;
  readonly failedAtMs: number;
  readonly askedMs: number;
  readonly cause?: string;
  /** Some attempt may have taken effect. */
  readonly isUnknown?: boolean;
}

/** The failure that an undo follows. It becomes a dead letter when the undo is over. */
export interface KeptFailure {
  readonly reason: DeadReason;
  readonly destination: string;
  readonly code: number;
  /** In base64. */
  readonly detail: string;
  readonly request?: string;
  readonly call?: string;
  readonly attempts: number;
}

export interface RunProgress {
  readonly startedAtMs?: number;
  /** By name. */
  readonly plans?: Readonly<Record<string, UndoPlan>>;
  /** In the order in which they finished. */
  readonly undoable?: readonly Undoable[];

  // The rest is about the current step, and is not passed on to the next.
  /** Names the decision between going on and undoing. An edited replay keeps it. */
  readonly decisionId?: string;
  /** Both are by the call's id. */
  readonly finished?: Readonly<Record<string, FinishedCall>>;
  readonly retries?: Readonly<Record<string, CallRetry>>;
  /** In a dead letter: a call of this step may have taken effect, though none has succeeded. */
  readonly isUnknown?: boolean;
  /** The event is here to have its `undoable` calls undone, and not for the step itself. */
  readonly undoing?: { readonly failure?: KeptFailure; readonly isDecided?: boolean };
}

/** Holds sealed progress in base64, or after `@` the number of bytes that it adds to the body. */
const PROGRESS = "Millrace-Progress";
/** NATS allows 64 KiB of headers, and the progress of a long `forEach` is larger. */
export const INLINE_PROGRESS_BYTES = 4 * KIB;

export function withProgress(message: Message, sealed: Uint8Array | undefined): Message {
  if (sealed === undefined) return message;
  const isInline = sealed.length <= INLINE_PROGRESS_BYTES;
  const value = isInline ? Buffer.from(sealed).toString("base64") : `@${sealed.length}`;
  return {
    headers: [...message.headers, [PROGRESS, value]],
    body: isInline ? message.body : Buffer.concat([message.body, sealed]),
  };
}

export function sealedProgressOf(message: Message): Uint8Array | undefined {
  const value = headerValue(message.headers, PROGRESS);
  if (value === undefined) return undefined;
  if (!value.startsWith("@")) return Buffer.from(value, "base64");
  return message.body.subarray(withoutProgress(message).body.length);
}

/** The message as it is read for its event. */
export function withoutProgress(message: Message): Message {
  const value = headerValue(message.headers, PROGRESS);
  if (!value?.startsWith("@")) return message;
  const end = message.body.length - Number(value.slice(1));
  return {
    headers: message.headers.filter(([name]) => name.toLowerCase() !== PROGRESS.toLowerCase()),
    body: end >= 0 ? message.body.subarray(0, end) : message.body,
  };
}

/** Whether a call of the current step may have taken effect, though it has not succeeded. */
export function hasUnknownCall({ isUnknown, retries = {} }: RunProgress): boolean {
  return isUnknown === true || Object.values(retries).some((retry) => retry.isUnknown);
}
