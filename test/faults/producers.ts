import { once } from "node:events";
import { Agent, request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@nats-io/transport-node";
import { withHeaders } from "../harness/events.ts";
import { type Defer, eventHeaders } from "../harness/index.ts";
import type { Tally } from "./tally.ts";

const EMPTY_PATH = '""';
const PRODUCERS = 24;
const MOST_UNDER_WAY = 3_000;
const TIMEOUT_MS = 3_000;

interface Production {
  gateways: string[];
  natsUrls: string[];
  tally: Tally;
  /** How many events should have been accepted by now. */
  quota: () => number;
}

/**
 * Sends numbered events, half over HTTP and half on NATS, until the returned function is called.
 * A send with no clear answer is not repeated, so every repeat that is counted is the mesh's.
 */
export async function startProducers(
  defer: Defer,
  { gateways, natsUrls, tally, quota }: Production,
) {
  const nats = await connect({
    servers: natsUrls,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 200,
  });
  const agent = new Agent({ keepAlive: true });

  async function overHttp(event: number) {
    const url = `${gateways[(event >> 1) % gateways.length]}/sequences/default/flow`;
    const options = {
      method: "POST",
      agent,
      headers: eventHeaders(String(event)),
      timeout: TIMEOUT_MS,
    };
    const sending = request(url, options).on("timeout", () => sending.destroy());
    const [response] = await once(sending.on("error", () => {}).end(EMPTY_PATH), "response");
    return response.resume().statusCode === 202;
  }

  async function onNats(event: number) {
    const options = { ...withHeaders(eventHeaders(String(event))), timeout: TIMEOUT_MS };
    const answer = await nats.request("millrace.sequences.default.flow", EMPTY_PATH, options);
    const { seq, error } = answer.json<{ seq?: number; error?: object }>();
    return error === undefined && seq! > 0;
  }

  let sent = 0;
  let stopped = false;
  async function produce() {
    while (!stopped) {
      // Lost events stay under way for ever, and must not stop the run that is to count them.
      const isBackedUp = tally.underWay > MOST_UNDER_WAY + tally.accepted.size / 8;
      if (tally.accepted.size >= quota() || isBackedUp) {
        await sleep(20);
        continue;
      }
      const event = ++sent;
      const isAccepted = await (event % 2 === 0 ? overHttp : onNats)(event).catch(() => false);
      if (isAccepted) tally.accepted.add(event);
      else await sleep(20);
    }
  }

  const producing = Promise.all(Array.from({ length: PRODUCERS }, produce));
  async function stop() {
    stopped = true;
    await producing;
    agent.destroy();
    await nats.close();
  }
  defer(stop);
  return stop;
}
