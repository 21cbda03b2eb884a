import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { create, isReady, request, watch } from "../harness/control.ts";
import { STRUCTURED, sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  type Defer,
  echo,
  endpoint,
  eventHeaders,
  ids,
  type Process,
  ROOT,
  startNats,
  startServer,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

/* These print figures. They check only that the work was done, never how fast or in how much memory. */

const LONG = { timeout: 1_800_000, interval: 200 };

const show = (figure: string) => process.stdout.write(`${figure}\n`);

function spread(samples: number[]) {
  const sorted = samples.toSorted((a, b) => a - b).map(Math.round);
  return `median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms, of ${sorted.length}`;
}

/** The most that the process has ever had resident, as Linux counts it. */
function peakMemory({ pid }: Process) {
  const [, kib] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))!;
  return `${Math.round((Number(kib) * 1024) / 1e6)} MB`;
}

test("from the command to a flow in effect", async ({ defer }) => {
  const samples = [];
  for (let round = 0; round < 9; round++) {
    const started = performance.now();
    const { url, process } = await startUp(defer, ["-f", join(ROOT, "examples/orders/flow.yaml")]);
    samples.push(performance.now() - started);
    expect(await new User(url).ready("Sequence", "orders")).toMatchObject({ status: "True" });
    await process.stop();
  }
  show(`up -f, to a three-step flow in effect: ${spread(samples)}`);
});

test("from a new Subscription to Ready", async ({ defer, user, service }) => {
  const subscriber = await service();
  await user.apply(channel("c"));
  const changes = await watch(defer, user.resourceUrl("Subscription"));
  const samples = [];
  for (const name of ids(200)) {
    const started = performance.now();
    await create(user, subscription(name, "c", at(subscriber)));
    await changes.until((object) => object.metadata.name === name && isReady(object));
    samples.push(performance.now() - started);
    expect((await request("DELETE", user.resourceUrl("Subscription", name))).status).toBe(200);
  }
  show(`a new Subscription, to Ready: ${spread(samples)}`);
});

test("from a kill to the repeat of its calls", async ({ defer, service }) => {
  const nats = await startNats(defer);
  const serve = (name: string) => startServer(defer, ["serve", name, "--nats", nats.url]);
  const [gateway, first] = await Promise.all(["gateway", "subscription", "channel"].map(serve));
  const user = new User(gateway.url);
  const subscriber = await service(({ attempt }) => (attempt === 1 ? undefined : 202));
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));

  const samples = [];
  for (let round = 0, victim = first; round < 3; round++) {
    await sendMany(user, "channel/c", ids(50, `${round}-`));
    await expect.poll(() => subscriber.calls).toHaveLength(round * 100 + 50);
    const survivor = await serve("subscription");
    const killedAt = performance.now();
    await victim.process.stop("SIGKILL");
    await user.drained("channel/c");
    samples.push(subscriber.calls.at(-1)!.at - killedAt);
    victim = survivor;
  }
  show(`kill -9 of a replica, to the last of its calls made again: ${spread(samples)}`);
});

test("memory with a backlog of 1,000,000", async ({ defer }) => {
  const { url, process } = await startUp(defer, ["--sync", "2m"]);
  const user = new User(url);
  const counter = await startCounter(defer);
  await user.store(channel("c"), subscription("s", "c", { ref: "later" }));
  await user.must(["wait", "channel/c"]);

  for (let part = 0; part < 100; part++) await sendMany(user, "channel/c", ids(10_000, `${part}-`));
  expect((await user.post("channel/c", eventHeaders("one more"))).status).toBe(429);
  show(`up, having taken in 1,000,000 events: ${peakMemory(process)}`);

  await user.apply(endpoint("later", counter));
  await expect.poll(() => counter.calls, LONG).toBe(1_000_000);
  show(`up, having delivered them: ${peakMemory(process)}`);
});

test("memory with a subscriber that streams without end", async ({ defer, service }) => {
  const { url, process } = await startUp(defer);
  const user = new User(url);
  const chunk = Buffer.alloc(64 * 1024, "x");
  const endless = await service((call, response) => {
    // A response that claims to be a reply is read furthest, in either mode.
    response.writeHead(200, /[02468]$/.test(call.id) ? echo(call).headers : STRUCTURED);
    const pour = () => {
      while (!response.destroyed && response.write(chunk));
    };
    response.on("drain", pour);
    pour();
    return undefined;
  });
  await user.apply(channel("c"), subscription("s", "c", at(endless)));

  await sendMany(user, "channel/c", ids(1_000));
  await expect.poll(async () => (await user.deadLetters()).length, LONG).toBe(1_000);
  show(`up, after 1,000 endless replies: ${peakMemory(process)}`);
});

/** A subscriber that keeps nothing of its calls. */
async function startCounter(defer: Defer) {
  const counter = { calls: 0, url: "" };
  const server = createServer({ keepAliveTimeout: 600_000 }, (incoming, response) => {
    counter.calls++;
    incoming.resume().on("end", () => response.writeHead(202).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  counter.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return counter;
}
