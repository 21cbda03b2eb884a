import {
  type Activity,
  type FailedCall,
  type Failing,
  type Revision,
  timestamp,
} from "@millrace/model";
import type { Failure } from "@millrace/store";
import { briefCause } from "../failure/send-failure.ts";

/** One replica's failed attempts, with no success between them. */
export interface Streak {
  /** The policy of the last attempt. */
  readonly revision: Revision;
  readonly since: Date;
  readonly length: number;
  readonly last: Failure;
  readonly lastTime: Date;
  readonly isRetrying: boolean;
}

/** A subscriber "keeps failing" after this many in a row, or when a retry has waited this long. */
const FAILURES = 3;
const PATIENCE_MS = 5_000;

export function extendStreak(
  streak: Streak | undefined,
  { revision, last, isRetrying }: Pick<Streak, "revision" | "last" | "isRetrying">,
  stored: Activity | undefined,
  now: Date,
): Streak {
  // Another replica may have seen the subscriber recover since this one's last failure.
  const goesOn = streak && timestamp(streak.lastTime) >= (stored?.recoveredAt ?? "");
  const { since, length } = goesOn ? streak : { since: now, length: 0 };
  return { revision, since, length: length + 1, last, lastTime: now, isRetrying };
}

/** "failingIfWaiting" is for a lone retry, which another replica may have delivered meanwhile. */
export function assessStreak(
  { since, length, isRetrying }: Streak,
  stored: Activity | undefined,
  nowMs: number,
): "failing" | "failingIfWaiting" | "tooEarly" {
  // With no success since the stored failures, one more is no fluke.
  if (length >= FAILURES || stored?.failing || stored?.lastFailure) return "failing";
  return isRetrying && nowMs - since.getTime() >= PATIENCE_MS ? "failingIfWaiting" : "tooEarly";
}

export function describeStreak(streak: Streak): Failing {
  const last = lastCallOf(streak);
  const message = `calls to ${last.destination} keep failing (${last.cause})`;
  return { revision: streak.revision, message, since: timestamp(streak.since), last };
}

export function lastCallOf({ last, lastTime }: Streak): FailedCall {
  return { destination: last.destination, cause: briefCause(last), time: timestamp(lastTime) };
}
