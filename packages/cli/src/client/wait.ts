import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@millrace/api";
import { formatDuration, type ResourceName } from "@millrace/model";
import { print } from "../terminal/output.ts";
import { count } from "../terminal/text.ts";
import { TimeUpError } from "../user-error.ts";
import { holdLines, holdOf } from "./delivering-text.ts";
import { awaitEffect } from "./effect.ts";
import { clientOf, type ClientFlags, located, readTarget, typed } from "./target.ts";

export interface WaitFlags extends ClientFlags {
  readonly for: "ready" | "drained";
  readonly timeout: number;
}

const POLL_MS = 50;

export async function wait(words: readonly string[], flags: WaitFlags): Promise<void> {
  const client = clientOf(flags);
  const name = readTarget(words, flags);
  if (flags.for === "ready") await awaitEffect(client, [name], flags.timeout);
  else await awaitDrained(client, name, flags.timeout);
  print(`${located(name)} is ${flags.for}`);
}

export async function awaitDrained(
  client: Client,
  name: ResourceName,
  timeoutMs: number,
): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const summary = await client.summary(name);
    const backlog = summary.backlog + (summary.unrouted ?? 0);
    if (backlog === 0) return;
    if (performance.now() >= deadline) {
      const failure =
        `${located(name)} still has ${count(backlog, "event")} after ${formatDuration(timeoutMs)}; ` +
        `see \`millrace describe ${typed(name)}\``;
      const hold = holdOf(summary);
      throw new TimeUpError([failure, ...(hold ? holdLines(hold) : [])].join("\n"));
    }
    await sleep(POLL_MS);
  }
}
