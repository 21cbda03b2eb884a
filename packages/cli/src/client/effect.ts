import type { Client, Pending } from "@millrace/api";
import { formatDuration, type ResourceName } from "@millrace/model";
import { tell } from "../terminal/output.ts";
import { printable } from "../terminal/text.ts";
import { TimeUpError } from "../user-error.ts";
import { explanation } from "./explanation.ts";
import { located } from "./target.ts";

/** A wait shorter than this passes in silence. */
const PATIENCE_MS = 1_000;
const SHOWN = 10;

/** Waits until `names` are in effect, and says what holds them if that takes a while. */
export async function awaitEffect(
  client: Client,
  names: readonly ResourceName[],
  timeoutMs: number,
  signal?: AbortSignal,
  say = tell,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  let shown: readonly string[] = [];
  while (!signal?.aborted) {
    const waitMs = Math.max(0, Math.min(deadline - performance.now(), PATIENCE_MS));
    const pending = await client.pending(names, waitMs);
    if (pending.length === 0) return;

    const lines = explain(pending);
    if (performance.now() >= deadline) {
      throw new TimeUpError(
        `not in effect after ${formatDuration(timeoutMs)}:\n  ${lines.join("\n  ")}`,
      );
    }
    for (const line of lines) if (!shown.includes(line)) say(`waiting for ${line}`);
    shown = lines;
  }
}

function explain(pending: readonly Pending[]): string[] {
  const lines = pending
    .slice(0, SHOWN)
    .map((each) => `${printable(located(each))}: ${explanation(each.message).join("\n  ")}`);
  return pending.length > SHOWN ? [...lines, `${pending.length - SHOWN} more`] : lines;
}
