import type { FieldTest } from "@millrace/events";
import { UsageError } from "@millrace/operations";
import type { OutputFormat } from "../terminal/output.ts";

export interface ClientFlags {
  readonly server: string;
  readonly namespace: string;
}

export interface StepFlags extends ClientFlags {
  readonly step?: string;
}

export interface ListingFlags extends ClientFlags {
  readonly allNamespaces?: boolean;
  readonly output?: OutputFormat;
}

export interface RunFlags {
  readonly run?: string;
  readonly where?: readonly FieldTest[];
}

/** For a command that changes the events that it selects. */
export interface ChangeFlags extends RunFlags {
  readonly dryRun?: boolean;
  readonly output?: OutputFormat;
}

/** Both are in RFC 3339 and UTC, so they compare as text. */
export interface PeriodFlags {
  readonly since?: string;
  readonly until?: string;
}

/** Durations count back from now, which makes it easy to give the two the wrong way round. */
export function checkPeriod({ since, until }: PeriodFlags): void {
  if (since === undefined || until === undefined || since <= until) return;
  throw new UsageError("--since must be earlier than --until, as in --since 2h --until 1h");
}
