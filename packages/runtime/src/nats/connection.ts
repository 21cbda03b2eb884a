import { setTimeout as sleep } from "node:timers/promises";
import {
  type Authenticator,
  credsAuthenticator,
  errors,
  type NatsConnection,
  nkeyAuthenticator,
} from "@nats-io/transport-node";
import type { Log } from "../log/log.ts";
import { connectWithTls, type NatsTls } from "./tls.ts";

export type { NatsConnection };

export interface NatsAccess {
  /** The servers' URLs, with any credentials taken out, so that they are safe to show. */
  readonly servers: readonly string[];
  readonly user?: string;
  readonly pass?: string;
  readonly token?: string;
  /** The text of a credentials file. */
  readonly creds?: string;
  readonly nkeySeed?: string;
  readonly tls?: NatsTls;
}

type Keys = Pick<NatsAccess, "creds" | "nkeySeed">;

/**
 * Fails if the first connection fails. After that, the connection reconnects through any outage.
 */
export async function connectNats(
  { servers, creds, nkeySeed, tls, ...login }: NatsAccess,
  prefix: string,
  log: Log,
): Promise<NatsConnection> {
  const options = {
    servers: [...servers],
    authenticator: authenticatorsFor({ creds, nkeySeed }),
    ...login,
    // With a prefix of its own, a NATS permission can cover this installation's inboxes and no
    // others.
    inboxPrefix: `_INBOX.${prefix}`,
    name: "millrace",
    timeout: 5_000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    // The default takes four minutes to notice a server that has frozen.
    pingInterval: 2_000,
    maxPingOut: 3,
    noAsyncTraces: true,
  };
  const nats = await connectWithTls(options, tls);
  void logStatus(nats, log);
  return nats;
}

function authenticatorsFor({ creds, nkeySeed }: Keys): Authenticator[] {
  return [
    ...(creds ? [credsAuthenticator(Buffer.from(creds))] : []),
    ...(nkeySeed ? [nkeyAuthenticator(Buffer.from(nkeySeed))] : []),
  ];
}

/**
 * Whether the keys are usable. nats.js reads them only once it has connected, and a damaged key
 * would then look like an outage.
 */
export function canSign(keys: Keys): boolean {
  try {
    for (const authenticate of authenticatorsFor(keys)) authenticate("nonce");
    return true;
  } catch {
    return false;
  }
}

export function isAuthRefusal(error: unknown): boolean {
  return (
    error instanceof errors.AuthorizationError ||
    error instanceof errors.UserAuthenticationExpiredError
  );
}

/** Closes the connection. It waits up to a second to flush, so an outage cannot hold it up. */
export async function closeNats(nats: NatsConnection): Promise<void> {
  const patience = sleep(1_000, undefined, { ref: false });
  await Promise.race([nats.flush().catch(() => undefined), patience]);
  await nats.close();
}

async function logStatus(nats: NatsConnection, log: Log): Promise<void> {
  for await (const status of nats.status()) {
    if (status.type === "disconnect") log.warn(`lost NATS at ${status.server}; reconnecting`);
    if (status.type === "reconnect") log.info(`reconnected to NATS at ${status.server}`);
    if (status.type === "error") log.error(`NATS: ${status.error.message}`);
  }
}
