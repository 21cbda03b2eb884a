import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@millrace/api";
import { formatDuration, type ResourceName } from "@millrace/model";
import { count } from "@millrace/model/text";
import { holdLines, holdOf } from "../status/health-text.ts";
import { qualifiedName, targetArgs } from "../target.ts";
import { TimeUpError } from "../user-error.ts";

const POLL_MS = 50;

/**
 * Waits until no event is left to deliver, including those that a Broker has yet to route. Scheduled
 * events may wait for months, so it does not wait for them, and resolves to their number.
 */
export async function awaitDrained(
  client: Client,
  name: ResourceName,
  timeoutMs: number,
): Promise<number> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const summary = await client.summary(name);
    const backlog = summary.backlog + (summary.unrouted ?? 0);
    if (backlog === 0) return summary.scheduled ?? 0;
    if (performance.now() >= deadline) {
      const failure =
        `${qualifiedName(name)} still has ${count(backlog, "event")} after ${formatDuration(timeoutMs)}; ` +
        `see \`millrace describe ${targetArgs(name)}\``;
      const hold = holdOf(summary);
      throw new TimeUpError([failure, ...(hold ? holdLines(hold) : [])].join("\n"));
    }
    await sleep(POLL_MS);
  }
}
