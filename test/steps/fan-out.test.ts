import { randomBytes } from "node:crypto";
import { expect } from "vitest";
import { base64 } from "../harness/events.ts";
import { Support, tests } from "../harness/history.ts";
import { at, sequence, test } from "../harness/index.ts";
import { dataOf, json, keysOf, pathsOf, untilLetters } from "../harness/steps.ts";

const FLOW = "sequence/f";
const numbers = (length: number) => Array.from({ length }, (_, index) => index);

test("parallel calls are made at once, each with its own key and retries", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  let bothCame;
  const both = new Promise((resolve) => (bothCame = resolve));
  let isDown = true;
  const api = await service(async ({ path }) => {
    if (api.calls.length === 2) bothCame();
    await both;
    return path === "/quote" && isDown ? 503 : json({ from: path });
  });
  const sink = await service();
  const call = (name: string, more = {}) => ({
    name,
    uri: `${api.url}/${name}`,
    result: name,
    ...more,
  });
  const calls = [
    call("fraud"),
    call("quote", { delivery: { retry: 3, backoffDelay: "1h" } }),
    call("never", { when: "false" }),
  ];
  await user.apply(sequence("f", [{ name: "checks", parallel: calls }, at(sink)]));

  const run = await support.send(FLOW, "a", { order: 1 });
  await expect
    .poll(() => support.findings(FLOW))
    .toMatchObject([{ retry: { attempts: 1, lastError: "quote: 503" } }]);
  isDown = false;
  expect(await support.api.retry({ ...support.nameOf(FLOW), where: tests() })).toMatchObject({
    done: 1,
  });

  await expect
    .poll(() => sink.calls.map(dataOf))
    .toEqual([{ order: 1, fraud: { from: "/fraud" }, quote: { from: "/quote" } }]);
  expect(pathsOf(api).toSorted()).toEqual(["/fraud", "/quote", "/quote"]);
  expect(new Set(keysOf(api.calls)).size).toBe(2);
  await user.drained(FLOW);
  const [checks] = (await support.api.timeline(run)).deliveries;
  expect(checks.state).toBe("delivered");
  expect(checks.attempts.map(({ call: name, outcome }) => `${name} ${outcome}`).toSorted()).toEqual(
    ["fraud delivered", "never skipped", "quote delivered", "quote retried"],
  );
});

test("an edit of a call's retries applies to the events that wait for one", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const api = await service(({ attempt }) => (attempt === 1 ? 503 : 200));
  const flow = (backoffDelay: string) =>
    sequence("f", [
      {
        name: "checks",
        parallel: [{ name: "a", ...at(api), delivery: { retry: 1, backoffDelay } }],
      },
    ]);
  await user.apply(flow("1h"));
  await user.send(FLOW, "a");
  await expect.poll(() => support.findings(FLOW)).toMatchObject([{ retry: { attempts: 1 } }]);

  await user.apply(flow("1ms"));

  await user.drained(FLOW);
  expect(api.ids).toEqual(["a", "a"]);
});

test("forEach keeps its results in order, within its concurrency, and with every digit", async ({
  user,
  service,
}) => {
  let [open, most] = [0, 0];
  const api = await service(async ({ body }) => {
    most = Math.max(most, ++open);
    await new Promise((resolve) => setTimeout(resolve, Math.random() * 10));
    open--;
    return { headers: { "content-type": "application/json" }, body };
  });
  const sink = await service();
  await user.apply(
    sequence("f", [
      { name: "each", forEach: "data.items", concurrency: 3, ...at(api), result: "out" },
      at(sink),
    ]),
  );
  const lists = {
    many: `[${numbers(20).join()},9007199254740993]`,
    one: '{"sku":"a"}',
    none: "[]",
  };

  for (const [id, list] of Object.entries(lists)) {
    await user.post(
      FLOW,
      { "content-type": "application/cloudevents+json" },
      `{"specversion":"1.0","id":"${id}","source":"s","type":"t","data":{"items":${list}}}`,
    );
    await user.drained(FLOW);
  }

  expect(sink.calls.map(({ body }) => body.toString())).toEqual([
    `{"items":${lists.many},"out":${lists.many}}`,
    `{"items":${lists.one},"out":[${lists.one}]}`,
    '{"items":[],"out":[]}',
  ]);
  expect(most).toBeLessThanOrEqual(3);
  expect(new Set(api.ids).size).toBe(22);
});

test("a call that fails for good makes one dead letter, and a replay makes only the calls that are left", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  let isBroken = true;
  const api = await service(({ path }) => (path === "/2" && isBroken ? 400 : json(path)));
  const sink = await service();
  const step = {
    name: "each",
    forEach: "data.items",
    concurrency: 1,
    ...at(api),
    request: { path: "/{% $index %}" },
    result: "out",
  };
  await user.apply(sequence("f", [step, at(sink)]));
  await support.send(FLOW, "a", { items: numbers(4) });

  expect(await untilLetters(user, 1)).toMatchObject([
    { call: "item 2", code: 400, attempts: 1, event: { data: { out: ["/0", "/1", null, null] } } },
  ]);
  isBroken = false;
  await support.api.replayDeadLetters(support.nameOf(FLOW));

  await expect
    .poll(() => sink.calls.map((call) => dataOf(call).out))
    .toEqual([["/0", "/1", "/2", "/3"]]);
  expect(pathsOf(api)).toEqual(["/0", "/1", "/2", "/2", "/3"]);
  expect(new Set(keysOf(api.calls)).size).toBe(4);
});

test("a replay whose data has lost the bad item repeats no call of the others", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const api = await service(({ body }) =>
    body.toString() === '"bad"' ? 400 : json(`got ${body.toString()}`),
  );
  const sink = await service();
  await user.apply(
    sequence("f", [{ name: "each", forEach: "data.items", ...at(api), result: "out" }, at(sink)]),
  );
  await support.send(FLOW, "a", { items: ["bad", 1, 1, 2] });
  const [{ id, event }] = await untilLetters(user, 1);

  const data = base64(JSON.stringify({ ...event.data, items: [1, 1, 2] }));
  await support.api.replayDeadLetters({ namespace: user.namespace, ids: [id], data });

  await expect
    .poll(() => sink.calls.map((call) => dataOf(call).out))
    .toEqual([["got 1", "got 1", "got 2"]]);
  expect(api.calls).toHaveLength(4);
});

test("bad data makes a dead letter that names the cause, and keeps the results so far", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const api = await service(() => json(randomBytes(300_000).toString("base64")));
  await user.apply(
    sequence("f", [
      { name: "each", forEach: "data.items", concurrency: 1, ...at(api), result: "out" },
    ]),
  );

  await support.send(FLOW, "none", {});
  await support.send(FLOW, "long", { items: numbers(1_001) });
  await support.send(FLOW, "large", { items: numbers(4) });

  const letters = await untilLetters(user, 3);
  expect(Object.fromEntries(letters.map(({ event, response }) => [event.id, response]))).toEqual({
    none: expect.stringContaining("forEach: {% data.items %}: it has no value"),
    long: expect.stringContaining("1001 items, over the limit of 1000"),
    large: expect.stringContaining("over the size limit"),
  });
  const { out } = letters.find(({ event }) => event.id === "large").event.data;
  expect(out.map((each) => each?.length)).toEqual([400_000, 400_000, undefined, undefined]);
});

test("delivery.concurrency limits a forEach's calls over all of its events", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  let [open, most] = [0, 0];
  const api = await service(async () => {
    most = Math.max(most, ++open);
    await new Promise((resolve) => setTimeout(resolve, 5));
    open--;
    return 200;
  });
  await user.apply(
    sequence("f", [
      { name: "each", forEach: "data.items", ...at(api), delivery: { concurrency: 2 } },
    ]),
  );

  await Promise.all(numbers(5).map((id) => support.send(FLOW, `e${id}`, { items: numbers(4) })));

  await user.drained(FLOW);
  expect(api.calls).toHaveLength(20);
  expect(most).toBeLessThanOrEqual(2);
});
