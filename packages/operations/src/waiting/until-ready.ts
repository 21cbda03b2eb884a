import type { Client, Pending } from "@millrace/api";
import { formatDuration, LONGEST_TIMER_MS, type ResourceName } from "@millrace/model";
import { explainOnce } from "../status/reasons.ts";
import { qualifiedName } from "../target.ts";
import { TimeUpError } from "../user-error.ts";

/** How long each request waits. A wait that ends within the first request reports no progress. */
const REPORT_INTERVAL_MS = 1_000;
/** How long after the deadline a busy gateway may still answer. Its first answer gets longer. */
const [GRACE_MS, FIRST_GRACE_MS] = [1_000, 10_000];
const MAX_REASONS_SHOWN = 10;

interface EffectOptions {
  /** The timeout counts from this value of `performance.now()`, as from the start of an apply. */
  readonly sinceMs?: number;
  /** Ends the wait early, without an error. */
  readonly signal?: AbortSignal;
  /** Receives a line for each new reason why a resource is not yet in effect. */
  readonly onWaiting?: (line: string) => void;
}

/** Waits until `names` are Ready, and everything that refers to them has taken up the change. */
export async function awaitEffect(
  client: Client,
  names: readonly ResourceName[],
  timeoutMs: number,
  { sinceMs = performance.now(), signal, onWaiting }: EffectOptions = {},
): Promise<void> {
  const deadline = sinceMs + timeoutMs;
  const suggested = new Set<string>();
  let shown = new Set<string>();
  let pending: Pending[] | undefined;
  while (!signal?.aborted) {
    pending =
      (await askPending(client, names, deadline, pending ? GRACE_MS : FIRST_GRACE_MS)) ?? pending;
    if (pending === undefined) {
      throw new TimeUpError(`the gateway did not answer within ${formatDuration(timeoutMs)}`);
    }
    if (pending.length === 0) return;

    if (performance.now() >= deadline) {
      // The error may say "see above" only if the earlier lines of progress were shown.
      const lines = explain(pending, onWaiting ? suggested : new Set());
      throw new TimeUpError(
        `not in effect after ${formatDuration(timeoutMs)}:\n  ${lines.join("\n  ")}`,
      );
    }
    const first = pending.slice(0, MAX_REASONS_SHOWN);
    const unreported = first.filter((each) => !shown.has(keyOf(each)));
    const rest = restOf(pending);
    const lines = [...explain(unreported, suggested), ...rest.filter((line) => !shown.has(line))];
    for (const line of lines) onWaiting?.(`waiting for ${line}`);
    shown = new Set([...first.map(keyOf), ...rest]);
  }
}

/** Undefined if the gateway has not answered by `graceMs` after the deadline. */
async function askPending(
  client: Client,
  names: readonly ResourceName[],
  deadline: number,
  graceMs: number,
): Promise<Pending[] | undefined> {
  const leftMs = Math.max(0, deadline - performance.now());
  const signal = AbortSignal.timeout(Math.min(Math.ceil(leftMs) + graceMs, LONGEST_TIMER_MS));
  try {
    return await client.pending(names, Math.min(leftMs, REPORT_INTERVAL_MS), signal);
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  }
}

function keyOf(pending: Pending): string {
  return `${qualifiedName(pending)}: ${pending.message}`;
}

function explain(pending: readonly Pending[], suggested: Set<string>): string[] {
  const reasons = pending
    .slice(0, MAX_REASONS_SHOWN)
    .map((each) => ({ ...each, name: qualifiedName(each) }));
  const lines = explainOnce(reasons, suggested).map((each) => each.join("\n  "));
  return [...lines, ...restOf(pending)];
}

function restOf(pending: readonly Pending[]): string[] {
  return pending.length > MAX_REASONS_SHOWN ? [`${pending.length - MAX_REASONS_SHOWN} more`] : [];
}
