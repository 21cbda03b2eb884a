import { setTimeout as sleep } from "node:timers/promises";
import type { Victim } from "./victim.ts";

/** Long enough for the other replicas to notice. Only a freeze needs to outlast the ack wait. */
const LONGEST_DOWN_MS = 4_000;

export async function freeze(victim: Victim, lastsMs: number) {
  victim.signal("SIGSTOP");
  await sleep(lastsMs);
  victim.signal("SIGCONT");
}

export async function restart(victim: Victim, signal: NodeJS.Signals, lastsMs: number) {
  await victim.stop(signal);
  await sleep(lastsMs % LONGEST_DOWN_MS);
  await victim.start();
}
