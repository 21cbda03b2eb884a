import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { scratchFile } from "../harness/configured-nats.ts";
import { BATCH, jsonEvent, sendMany } from "../harness/events.ts";
import {
  at,
  type Behaviour,
  broker,
  channel,
  type Defer,
  endpoint,
  ids,
  replying,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";

/** Two copies of `up` on one NATS. */
async function startPair(defer: Defer) {
  const nats = await startNats(defer);
  const start = () =>
    startServer(defer, ["up", "--nats", nats.url, "--drain-timeout", "8s", "--log-deliveries"]);
  const replicas = await Promise.all([start(), start()]);
  const user = new User(replicas[0].url);

  /** Ends the replica that has been calling or routing, or the one that has not. */
  async function end(which: "lead" | "router" | "other", signal: NodeJS.Signals) {
    const sign = which === "router" ? /"msg":"broker\// : /"attempt":/;
    const index = replicas.findIndex(
      ({ process }) => sign.test(process.stderr) === (which !== "other"),
    );
    user.url = replicas[1 - index].url;
    replicas[index].process.signal(signal);
    return { ended: replicas[index], survivor: replicas[1 - index] };
  }
  return { nats, user, end };
}

/** Counts the calls that are under way, for each key. */
function counting(behaviour: Behaviour, keyOf = (_call) => "all") {
  const now: Record<string, number> = {};
  const peaks: Record<string, number> = {};
  const counted: Behaviour = async (call, response) => {
    const key = keyOf(call);
    now[key] = (now[key] ?? 0) + 1;
    peaks[key] = Math.max(peaks[key] ?? 0, now[key]);
    const answer = await behaviour(call, response);
    now[key]--;
    return answer;
  };
  return { counted, peaks };
}

/** Answers no call until `amount` are under way, and then gives one more the time to come. */
function crowding(amount: number): Behaviour {
  let arrived = 0;
  return async () => {
    arrived++;
    await vi.waitUntil(() => arrived >= amount, { timeout: 60_000 });
    return sleep(200, 202);
  };
}

const partitionOf = ({ headers }) => headers["ce-partitionkey"] ?? "none";
const KEYS = ["a", "b", "c", "none"];

/** For each key, the ids KEY0, KEY1 and so on, with the keys taking turns. */
function keyed(from: number, to: number, data?: string) {
  return ids(to, "")
    .slice(from)
    .flatMap((number) =>
      KEYS.map((key) =>
        jsonEvent(key + number, { data, ...(key !== "none" && { partitionkey: key }) }),
      ),
    );
}

/** By key, the ids in the order of their calls. A repeat counts once, if nothing came between. */
function orderOf({ calls }) {
  const order = Object.fromEntries(KEYS.map((key) => [key, []]));
  for (const call of calls) {
    if (order[partitionOf(call)].at(-1) !== call.id) order[partitionOf(call)].push(call.id);
  }
  return order;
}

const inOrder = (amount: number) => Object.fromEntries(KEYS.map((key) => [key, ids(amount, key)]));
const ORDERED = { ordered: true, retry: 5, backoffDelay: "20ms" };
const failingAtFirst: Behaviour = async ({ id, attempt }) => {
  await sleep(5);
  return /[37]$/.test(id) && attempt <= 2 ? 503 : 202;
};

test.concurrent("two replicas keep to one concurrency and one rate", async ({
  defer,
  service,
  expect,
}) => {
  const { user } = await startPair(defer);
  const { counted, peaks } = counting(crowding(5));
  const [slow, paced] = [
    await service(counted),
    await service(({ attempt }) => (attempt === 1 ? 503 : 202)),
  ];
  await user.apply(
    channel("c"),
    subscription("slow", "c", at(slow), { delivery: { concurrency: 5 } }),
    subscription("paced", "c", at(paced), {
      delivery: { rateLimit: 20, retry: 1, backoffDelay: "1ms" },
    }),
  );

  const sentAt = performance.now();
  await sendMany(user, "channel/c", ids(20));
  await user.drained("channel/c");

  expect(slow.calls).toHaveLength(20);
  expect(peaks).toEqual({ all: 5 });
  // Retries count. A busy machine can make a call late, but never early.
  expect(paced.calls).toHaveLength(40);
  for (const [index, call] of paced.calls.entries()) {
    expect(call.at - sentAt).toBeGreaterThanOrEqual(index * 50);
  }
});

test.concurrent("a changed concurrency holds, also while its replica hands over", async ({
  defer,
  service,
  expect,
}) => {
  const { user, end } = await startPair(defer);
  const { counted, peaks } = counting(crowding(8));
  const slow = await service(counted);
  const limited = (concurrency: number) =>
    subscription("s", "c", at(slow), { delivery: { concurrency } });
  await user.apply(channel("c"), limited(8));
  await sendMany(user, "channel/c", ids(16, "before"));
  await user.drained("channel/c");
  expect(peaks).toEqual({ all: 8 });

  await user.apply(limited(3));
  peaks.all = 0;
  await sendMany(user, "channel/c", ids(24));
  await expect.poll(() => slow.calls.length).toBeGreaterThan(18);
  await end("lead", "SIGTERM");
  await user.drained("channel/c");

  expect(slow.calls).toHaveLength(40);
  expect(peaks.all).toBeLessThanOrEqual(3);
});

test.concurrent.for([
  ["lead", "SIGKILL"],
  ["other", "SIGKILL"],
  ["lead", "SIGTERM"],
] as const)(
  "order holds through retries, and when the %s gets %s",
  async ([which, signal], { defer, service, expect }) => {
    const { user, end } = await startPair(defer);
    const subscriber = await service(failingAtFirst);
    await user.apply(channel("c"), subscription("s", "c", at(subscriber), { delivery: ORDERED }));
    await user.post("channel/c", BATCH, JSON.stringify(keyed(0, 40)));
    await expect.poll(() => subscriber.calls.length).toBeGreaterThan(20);

    await end(which, signal);
    // These reach the survivor long before the earlier ones come back.
    await user.post("channel/c", BATCH, JSON.stringify(keyed(40, 60)));
    await expect.poll(() => subscriber.ids).toContain("a45");
    await user.drained("channel/c");

    expect(orderOf(subscriber)).toEqual(inOrder(60));
    expect(await user.deadLetters()).toEqual([]);
  },
);

test.concurrent("a lead that thaws and leads again repeats nothing that its successor delivered", async ({
  defer,
  service,
  expect,
}) => {
  const { user, end } = await startPair(defer);
  const unanswered = [];
  const subscriber = await service(({ id, attempt }, response) =>
    /^\D+1$/.test(id) && attempt === 1 ? void unanswered.push(response) : 202,
  );
  await user.apply(channel("c"), subscription("s", "c", at(subscriber), { delivery: ORDERED }));
  await user.post("channel/c", BATCH, JSON.stringify(keyed(0, 10)));
  await expect.poll(() => unanswered).toHaveLength(KEYS.length);

  const { ended, survivor } = await end("lead", "SIGSTOP");
  for (const response of unanswered) response.writeHead(202).end();
  await user.drained("channel/c");
  await survivor.process.stop();
  ended.process.signal("SIGCONT");
  user.url = ended.url;
  const keyedOnce = { ...BATCH, "idempotency-key": "last" };
  const sendLast = () => user.post("channel/c", keyedOnce, JSON.stringify(keyed(10, 11)));
  await expect.poll(sendLast).toMatchObject({ status: 202 });
  await user.drained("channel/c");

  expect(orderOf(subscriber)).toEqual(inOrder(11));
});

test.concurrent("a replica that lacks a secret leaves the lead to one that has it", async ({
  defer,
  service,
  expect,
}) => {
  const nats = await startNats(defer);
  const user = new User((await startServer(defer, ["up", "--nats", nats.url])).url);
  const api = await service();
  await user.apply(
    endpoint("api", api, { headers: { "X-Token": { secret: "token" } } }),
    channel("c"),
    subscription("s", "c", { ref: "api" }, { delivery: { concurrency: 2 } }),
  );
  await user.send("channel/c", "a");

  const secrets = dirname(await scratchFile(defer, "token", "value"));
  await startServer(defer, ["serve", "subscription", "--nats", nats.url, "--secrets", secrets]);

  await expect.poll(() => api.ids).toEqual(["a"]);
});

test.concurrent("order holds from step to step, and for more data than is kept in memory", async ({
  user,
  service,
  expect,
}) => {
  const { counted, peaks } = counting(failingAtFirst, partitionOf);
  const [first, last] = [await service(replying), await service(counted)];
  await user.apply(sequence("flow", [at(first), at(last)], { delivery: ORDERED }));
  await user.must(["pause", "sequence/flow"]);
  const data = "x".repeat(300_000);
  await user.post("sequence/flow", BATCH, JSON.stringify(keyed(0, 10, data)));

  await user.must(["resume", "sequence/flow"]);
  await user.drained("sequence/flow");

  expect(orderOf(last)).toEqual(inOrder(10));
  expect(peaks).toEqual({ a: 1, b: 1, c: 1, none: 1 });
  expect(last.calls.every(({ body }) => body.toString() === JSON.stringify(data))).toBe(true);
});

test.concurrent("a failing key holds up no other, and goes on after its dead letter", async ({
  user,
  service,
  expect,
}) => {
  const subscriber = await service(({ id }) => (id === "a0" ? 503 : 202));
  const retrying = (retry: number) =>
    subscription("s", "c", at(subscriber), { delivery: { ...ORDERED, retry, backoffMax: "20ms" } });
  await user.apply(channel("c"), retrying(1_000_000));

  await user.post("channel/c", BATCH, JSON.stringify(keyed(0, 30)));
  await expect.poll(() => orderOf(subscriber)).toEqual({ ...inOrder(30), a: ["a0"] });
  await user.apply(retrying(0));
  await user.drained("channel/c");

  expect(orderOf(subscriber)).toEqual(inOrder(30));
  expect(await user.deadLetters()).toMatchObject([{ event: { id: "a0" } }]);
});

test.concurrent("dropping `ordered` frees the events that wait behind a failing one", async ({
  user,
  service,
  expect,
}) => {
  const subscriber = await service(({ id }) => (id === "e0" ? 503 : 202));
  const retrying = (ordered: boolean) =>
    subscription("s", "c", at(subscriber), { delivery: { ordered, retry: 9, backoffDelay: "1h" } });
  await user.apply(channel("c"), retrying(true));
  await sendMany(user, "channel/c", ids(5));
  await expect.poll(() => subscriber.ids).toEqual(["e0"]);

  await user.apply(retrying(false));

  await expect.poll(() => new Set(subscriber.ids)).toEqual(new Set(ids(5)));
});

test.concurrent("order holds through a restart of NATS", async ({ defer, service, expect }) => {
  const { nats, user } = await startPair(defer);
  const subscriber = await service(failingAtFirst);
  await user.apply(channel("c"), subscription("s", "c", at(subscriber), { delivery: ORDERED }));
  await user.post("channel/c", BATCH, JSON.stringify(keyed(0, 60)));
  await expect.poll(() => subscriber.calls.length).toBeGreaterThan(20);

  await nats.stop();
  await nats.start();

  await expect.poll(() => orderOf(subscriber)).toEqual(inOrder(60));
});

test.concurrent("a Trigger's order holds through its Broker, and a killed router", async ({
  defer,
  service,
  expect,
}) => {
  const { user, end } = await startPair(defer);
  const [subscriber, unordered] = [await service(failingAtFirst), await service()];
  await user.apply(
    broker("b"),
    trigger("ordered", "b", at(subscriber), { delivery: ORDERED }),
    trigger("unordered", "b", at(unordered)),
  );
  await user.post("broker/b", BATCH, JSON.stringify(keyed(0, 80)));
  await expect.poll(() => subscriber.calls.length).toBeGreaterThan(4);

  await end("router", "SIGKILL");
  await user.post("broker/b", BATCH, JSON.stringify(keyed(80, 90)));
  await user.drained("broker/b");

  expect(orderOf(subscriber)).toEqual(inOrder(90));
  expect(new Set(unordered.ids).size).toBe(360);
});
