import { once } from "node:events";
import { readFile } from "node:fs/promises";
import * as http from "node:http";
import * as https from "node:https";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { makeCertificates } from "../harness/certificates.ts";
import { scratchFile } from "../harness/configured-nats.ts";
import {
  channel,
  type Defer,
  eventHeaders,
  Process,
  type RunOptions,
  startNats,
  startServer,
  test,
  User,
} from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import { commandPausingAt, pauseOf } from "../harness/slow-start.ts";

const API = "/apis/messaging.knative.dev/v1/namespaces/default/channels";
const INGRESS = "/channels/default/in";
const LATER = { status: 503, retryAfter: "1" };

/** A client that keeps its connection alive, and notes each one that it has had to make. */
function keptAlive(defer: Defer, port: number, ca?: Buffer) {
  const { Agent, request } = ca ? https : http;
  // The certificate names only the first loopback address.
  const trust = { ca, checkServerIdentity: () => undefined };
  const agent = new Agent({ keepAlive: true, maxSockets: 1, ...trust });
  defer(() => agent.destroy());
  const sockets = new Set<Socket>();

  async function ask(path: string, options: http.RequestOptions = {}, body?: string) {
    const asking = request({ host: "127.0.0.1", port, path, agent, ...options }).end(body);
    const [response] = await once(asking, "response");
    sockets.add(response.socket);
    await text(response);
    return { status: response.statusCode, retryAfter: response.headers["retry-after"] };
  }
  // Node's default would refuse these headers, and a connection keeps the limit that it began with.
  const headers = { ...eventHeaders("a"), "ce-long": "x".repeat(20_000) };
  const sendTo = (host: string) => ask(INGRESS, { host, method: "POST", headers }, "{}");
  return { ask, sockets, sendTo, send: () => sendTo("127.0.0.1") };
}

/** It prints its addresses only once it is ready, so its ports are chosen here. */
async function launch(defer: Defer, args: string[], options?: RunOptions) {
  const [port, ingressPort] = [await lastingPort(), await lastingPort()];
  const ports = ["--port", String(port), "--ingress-port", String(ingressPort)];
  const process = new Process([...args, ...ports, "--drain-timeout", "200ms"], options);
  defer(() => process.stop());
  return { process, port, ingressPort };
}

/** A NATS that holds `channel/in`, and that no Millrace is running on. */
async function natsWithChannel(defer: Defer) {
  const nats = await startNats(defer);
  const { url, process } = await startServer(defer, ["up", "--nats", nats.url]);
  await new User(url).apply(channel("in"));
  await process.stop();
  return nats;
}

async function tlsOf(defer: Defer, scheme: string) {
  if (scheme === "http") return { flags: [], ca: undefined };
  const { ca, server } = await makeCertificates(defer);
  return { flags: ["--tls-cert", server.cert, "--tls-key", server.key], ca: await readFile(ca) };
}

test.for(["http", "https"])(
  "over %s, up answers 503 until it serves, and then serves the same connections",
  async (scheme, { defer }) => {
    const [nats, { flags, ca }] = [await natsWithChannel(defer), await tlsOf(defer, scheme)];
    const command = await commandPausingAt(defer, "coordinator");
    const up = await launch(defer, ["up", "--nats", nats.url, ...flags], { command });
    const [main, ingress] = [keptAlive(defer, up.port, ca), keptAlive(defer, up.ingressPort, ca)];

    const resume = await pauseOf(up.process);
    expect(await main.ask("/readyz")).toEqual(LATER);
    expect(await main.ask(API)).toEqual(LATER);
    expect([await main.send(), await ingress.send()]).toEqual([LATER, LATER]);
    expect([await ingress.ask("/metrics"), await ingress.ask("/healthz")]).toEqual([LATER, LATER]);
    expect(await main.ask("/healthz")).toEqual({ status: 200 });

    resume();
    await up.process.printed(/is ready/);
    expect([await main.ask("/readyz"), await main.ask(API)]).toEqual([
      { status: 200 },
      { status: 200 },
    ]);
    expect([await main.send(), await ingress.send()]).toEqual([{ status: 202 }, { status: 202 }]);
    expect([main.sockets.size, ingress.sockets.size]).toEqual([1, 1]);
    expect(await up.process.stop()).toBe(0);
  },
);

test.for(["http", "https"])(
  "over %s, a gateway that is asked without a break says 503, and then serves",
  async (scheme, { defer }) => {
    const [nats, { flags, ca }] = [await natsWithChannel(defer), await tlsOf(defer, scheme)];
    await nats.stop();
    const gateway = await launch(defer, ["serve", "gateway", "--nats", nats.url, ...flags]);
    const [probe, api, producer] = [1, 2, 3].map(() => keptAlive(defer, gateway.port, ca));
    const ingress = keptAlive(defer, gateway.ingressPort, ca);
    await expect.poll(() => probe.ask("/readyz")).toEqual(LATER);

    async function firstOtherThanLater(ask: () => Promise<typeof LATER>) {
      for (;;) {
        const answer = await ask();
        if (answer.status !== LATER.status || answer.retryAfter !== LATER.retryAfter) return answer;
      }
    }
    const [ready, listed, sent, sentToIngress] = await Promise.all([
      firstOtherThanLater(() => probe.ask("/readyz")).then(async (first) => [
        first,
        await probe.send(),
      ]),
      firstOtherThanLater(() => api.ask(API)),
      firstOtherThanLater(producer.send),
      firstOtherThanLater(ingress.send),
      nats.start(),
    ]);

    expect([...ready, listed, sent, sentToIngress].map(({ status }) => status)).toEqual([
      200, 202, 200, 202, 202,
    ]);
    expect([probe, api, producer, ingress].map(({ sockets }) => sockets.size)).toEqual([
      1, 1, 1, 1,
    ]);

    await nats.stop();
    await expect.poll(() => probe.ask("/readyz")).toEqual(LATER);
  },
);

test.for(["channel", "subscription", "coordinator"])(
  "the %s service is not ready before its actors run",
  async (service, { defer, mesh }) => {
    const command = await commandPausingAt(defer, service);
    const replica = await launch(defer, ["serve", service, "--nats", mesh.nats], { command });
    const probe = keptAlive(defer, replica.port);

    const resume = await pauseOf(replica.process);
    expect(await probe.ask("/readyz")).toEqual(LATER);
    resume();
    await replica.process.printed(/is ready/);

    expect(await probe.ask("/readyz")).toEqual({ status: 200 });
    // Compose may give all four services the same variables.
    await expect(keptAlive(defer, replica.ingressPort).send()).rejects.toThrow(/ECONNREFUSED/);
  },
);

test("until -f is in effect, an event for an address that is not there gets 503, not 404", async ({
  defer,
}) => {
  // With no channel service, the manifests are stored and never take effect.
  const nats = await startNats(defer);
  const args = ["serve", "gateway", "--nats", nats.url, "-f", "-"];
  const gateway = await launch(defer, args, { stdin: JSON.stringify(channel("other")) });
  const client = keptAlive(defer, gateway.port);

  await gateway.process.printed(/waiting for channel\/other/, "stderr");
  expect([await client.send(), await client.ask("/readyz")]).toEqual([LATER, LATER]);

  await startServer(defer, ["serve", "channel", "--nats", nats.url]);
  await gateway.process.printed(/is ready/);
  expect(await client.send()).toEqual({ status: 404 });
});

/** Gives `localhost` a second address, as a dual-stack machine does, but one that needs no IPv6. */
const TWO_ADDRESSES = `
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
const both = ["127.0.0.1", "127.0.0.2"].map((address) => ({ address, family: 4 }));
const { lookup } = dns;
dns.lookup = (name, options, done) => {
  if (name !== "localhost") return lookup(name, options, done);
  if (options.all) return process.nextTick(done, null, both);
  process.nextTick(done ?? options, null, "127.0.0.1", 4);
};
dns.promises.lookup = async () => both;
syncBuiltinESMExports();
`;

// Other systems have only one IPv4 loopback address.
test.runIf(process.platform === "linux").for(["http", "https"])(
  "over %s, --host localhost takes events on each address of that name",
  async (scheme, { defer }) => {
    const [nats, { flags, ca }] = [await natsWithChannel(defer), await tlsOf(defer, scheme)];
    const env = { NODE_OPTIONS: `--import ${await scratchFile(defer, "dns.mjs", TWO_ADDRESSES)}` };
    const args = ["serve", "gateway", "--nats", nats.url, "--host", "localhost", ...flags];
    const gateway = await launch(defer, args, { env });
    await gateway.process.printed(/is ready/);

    const client = keptAlive(defer, gateway.port, ca);
    for (const host of ["127.0.0.1", "127.0.0.2"]) {
      expect([host, await client.sendTo(host)]).toEqual([host, { status: 202 }]);
    }
    expect(await gateway.process.stop()).toBe(0);
  },
);
