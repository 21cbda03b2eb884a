import { count } from "@millrace/model/text";
import { awaitDrained, awaitEffect, qualifiedName, readTarget } from "@millrace/operations";
import { print } from "../../terminal/output.ts";
import { tellWrapped } from "../../terminal/wrap.ts";
import { clientOf } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";

export interface WaitFlags extends ClientFlags {
  readonly for: "ready" | "drained";
  readonly timeout: number;
}

export async function wait(words: readonly string[], flags: WaitFlags): Promise<void> {
  const client = clientOf(flags);
  const name = readTarget(words, flags);
  let scheduled = 0;
  if (flags.for === "ready")
    await awaitEffect(client, [name], flags.timeout, { onWaiting: tellWrapped });
  else scheduled = await awaitDrained(client, name, flags.timeout);
  print(`${qualifiedName(name)} is ${flags.for}`);
  if (scheduled > 0) tellWrapped(`It still has ${count(scheduled, "scheduled event")}.`);
}
