import type { Client, Pending } from "@millrace/api";
import { formatDuration, type ResourceName } from "@millrace/model";
import { explainOnce } from "../status/reasons.ts";
import { qualifiedName } from "../target.ts";
import { TimeUpError } from "../user-error.ts";

/** How long each request waits. A wait that ends within the first request reports no progress. */
const REPORT_INTERVAL_MS = 1_000;
const MAX_REASONS_SHOWN = 10;

interface EffectOptions {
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
  { signal, onWaiting }: EffectOptions = {},
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  const suggested = new Set<string>();
  let shown = new Set<string>();
  while (!signal?.aborted) {
    const waitMs = Math.max(0, Math.min(deadline - performance.now(), REPORT_INTERVAL_MS));
    const pending = await client.pending(names, waitMs);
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
