import { setTimeout as sleep } from "node:timers/promises";
import { connectNats, type Log, messageOf, type NatsConnection } from "@millrace/runtime";
import { UserError } from "../user-error.ts";

export interface NatsPlace {
  readonly urls: string;
  /** One service of several waits for NATS, since they start in any order. */
  readonly patient: boolean;
}

const RETRY_MS = 500;

export async function connectTo(
  place: NatsPlace,
  log: Log,
  signal: AbortSignal,
): Promise<NatsConnection> {
  const servers = place.urls.split(",").map((url) => url.trim());
  for (let isFirst = true; ; isFirst = false) {
    try {
      return await connectNats({ servers }, log);
    } catch (error) {
      const problem = `cannot connect to NATS at ${place.urls}: ${messageOf(error)}`;
      if (!place.patient) {
        throw new UserError(
          `${problem}; start it, or leave out --nats to run one of Millrace's own`,
        );
      }
      if (isFirst) log.warn(`${problem}; trying until it answers`);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
