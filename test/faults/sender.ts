import { once } from "node:events";
import { Agent, request } from "node:http";
import { connect } from "@nats-io/transport-node";
import { withHeaders } from "../harness/events.ts";
import { type Defer, eventHeaders } from "../harness/index.ts";
import { gatewayOf, isKeyed, paddingOf, targetOf, transportOf, typeOf } from "./events.ts";
import type { Data } from "./subscribers.ts";

const TIMEOUT_MS = 3_000;
const ADDRESSES = {
  sequence: ["sequences", "default", "flow"],
  broker: ["brokers", "default", "hub"],
};

/** Sends an event, and resolves to whether it was accepted. Each try takes the next gateway. */
export type Sender = (event: number, tries: number) => Promise<boolean>;

export async function startSender(
  defer: Defer,
  gateway: (pick: number) => string,
  natsUrls: string[],
): Promise<Sender> {
  const nats = await connect({
    servers: natsUrls,
    maxReconnectAttempts: -1,
    reconnectTimeWait: 200,
  });
  const agent = new Agent({ keepAlive: true });
  defer(() => {
    agent.destroy();
    return nats.close();
  });

  async function overHttp(event: number, tries: number) {
    const url = [gateway(gatewayOf(event) + tries), ...ADDRESSES[targetOf(event)]].join("/");
    const headers = headersOf(event, "idempotency-key");
    const sending = request(url, { method: "POST", agent, headers, timeout: TIMEOUT_MS });
    sending.on("timeout", () => sending.destroy()).on("error", () => {});
    const [response] = await once(sending.end(bodyOf(event)), "response");
    return response.resume().statusCode === 202;
  }

  async function onNats(event: number) {
    const subject = ["millrace", ...ADDRESSES[targetOf(event)]].join(".");
    const options = { ...withHeaders(headersOf(event, "Nats-Msg-Id")), timeout: TIMEOUT_MS };
    const answer = await nats.request(subject, bodyOf(event), options);
    const { seq, error } = answer.json<{ seq?: number; error?: object }>();
    return error === undefined && seq! > 0;
  }

  return (event, tries) =>
    (transportOf(event) === "http" ? overHttp(event, tries) : onNats(event)).catch(() => false);
}

const headersOf = (event: number, keyHeader: string) => ({
  ...eventHeaders(String(event)),
  "ce-type": typeOf(event),
  ...(isKeyed(event) && { [keyHeader]: `key-${event}` }),
});

const bodyOf = (event: number) =>
  JSON.stringify({ trail: "", padding: paddingOf(event) } satisfies Data);
