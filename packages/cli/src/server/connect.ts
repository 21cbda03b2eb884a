import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "@millrace/operations";
import {
  connectNats,
  isAuthRefusal,
  type Log,
  messageOf,
  type NatsAccess,
  type NatsConnection,
} from "@millrace/runtime";
import type { Disk } from "@millrace/store";

export interface NatsTarget {
  readonly access: NatsAccess;
  /**
   * Set for `serve`, which keeps trying to connect, since a deployment's parts start in any order.
   */
  readonly waitsForNats: boolean;
  /** Known only of a server that this process runs. */
  readonly disk?: Disk;
}

const RETRY_MS = 500;

export async function connectTo(
  { access, waitsForNats }: NatsTarget,
  prefix: string,
  log: Log,
  signal: AbortSignal,
): Promise<NatsConnection> {
  let reported: string | undefined;
  for (;;) {
    try {
      return await connectNats(access, prefix, log);
    } catch (error) {
      const problem = `cannot connect to NATS at ${access.servers.join(",")}: ${messageOf(error)}`;
      if (isAuthRefusal(error)) {
        throw new UserError(`${problem}; check the user in --nats, or --nats-creds or --nats-nkey`);
      }
      if (!waitsForNats) throw new UserError(`${problem}; ${adviceOn(error, access)}`);
      if (problem !== reported) log.warn(`${problem}; trying until it answers`);
      reported = problem;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}

function adviceOn(error: unknown, { tls }: NatsAccess): string {
  const message = messageOf(error);
  if (/refused|ENOTFOUND/i.test(message)) {
    return "start it, or leave out --nats to run one of Millrace's own";
  }
  // A server that rejects our certificate may hang up after the handshake, and give no reason.
  if (tls || /certificate|tls|ssl/i.test(message)) {
    return "check --nats-ca, --nats-cert and --nats-key";
  }
  return "check that NATS runs there, and write tls:// if it has handshake_first";
}
