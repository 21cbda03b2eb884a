import type { HeaderList, Message } from "@millrace/events";
import { type Wait, waitIdentityOf } from "@millrace/model";
import { headerValue } from "../nats/headers.ts";
import { tokenOf } from "../nats/token.ts";

/** What is stored with a scheduled event about its wait. */
export interface WaitNote {
  /** The step's waiting time counts from here. */
  readonly startMs: number;
  /** Stands for the step as it was then, so that another step in its place is noticed. */
  readonly step: string;
  /** For a `waitFor`: the start of its key, to show to people. */
  readonly key?: string;
}

/** Why a scheduled event has come back to its step. With `recheck`, the step decides afresh. */
const WAKE_REASONS = ["due", "recheck", "cancelled"] as const;
export type WakeReason = (typeof WAKE_REASONS)[number];

const WAIT = "Millrace-Wait";
const WOKEN = "Millrace-Woken";
/** How much of a `waitFor`'s key is kept for people to read. */
export const SHOWN_KEY_LENGTH = 100;

/** The `step` of a {@link WaitNote}, for the step of this name as it now is. */
export function stepTokenOf(step: string | undefined, wait: Wait): string {
  return tokenOf(waitIdentityOf(step, wait));
}

export function withWaitNote({ headers, body }: Message, note: WaitNote): Message {
  const key = Buffer.from(note.key?.slice(0, SHOWN_KEY_LENGTH) ?? "").toString("base64url");
  return { headers: [...headers, [WAIT, `${note.startMs} ${note.step} ${key}`.trim()]], body };
}

export function waitNoteOf(headers: HeaderList | undefined): WaitNote | undefined {
  const [start, step, key] = headerValue(headers ?? [], WAIT)?.split(" ") ?? [];
  if (step === undefined) return undefined;
  return {
    startMs: Number(start) || 0,
    step,
    key: key && Buffer.from(key, "base64url").toString(),
  };
}

export function withWakeReason({ headers, body }: Message, reason: WakeReason): Message {
  return { headers: [...headers, [WOKEN, reason]], body };
}

/** It counts only on a replay subject, where no producer publishes. */
export function wakeReasonOf(headers: HeaderList | undefined): WakeReason | undefined {
  const reason = headerValue(headers ?? [], WOKEN);
  return WAKE_REASONS.find((each) => each === reason);
}
