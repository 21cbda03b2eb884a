import { setTimeout as sleep } from "node:timers/promises";
import { connect, type NatsConnection, type NodeConnectionOptions } from "@nats-io/transport-node";
import type { Log } from "./log.ts";

export type { NatsConnection };

/** Connects once. From then on the connection outlasts any outage. */
export async function connectNats(
  options: NodeConnectionOptions,
  log: Log,
): Promise<NatsConnection> {
  const nats = await connect({
    name: "millrace",
    timeout: 5_000,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    // The default takes four minutes to notice a server that has frozen.
    pingInterval: 2_000,
    maxPingOut: 3,
    noAsyncTraces: true,
    ...options,
  });
  void logStatus(nats, log);
  return nats;
}

/** Gives what is still unsent a moment to leave, but does not wait out an outage. */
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
