import { expect } from "vitest";
import { request } from "../harness/control.ts";
import { sendMany } from "../harness/events.ts";
import { at, broker, ids, ofType, sequence, test, trigger, type User } from "../harness/index.ts";

/* The gateway's side of the console. The page itself is tested in browser/. */

const ask = async (user: User, route: string, body = {}) =>
  (await request("POST", `${user.url}/millrace/v1/${route}`, body)).body;

const groupsOf = async (user: User) =>
  (await ask(user, "dead-letters/groups")).groups.filter(
    ({ key }) => key.namespace === user.namespace,
  );

const countsOf = async (user: User) =>
  Object.fromEntries((await groupsOf(user)).map(({ key, count }) => [key.code, count]));

test("the page comes compressed and small, under a strict policy", async ({ mesh }) => {
  const page = await fetch(`${mesh.url}/`);
  const policy = page.headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/unsafe|\*|http/);

  const scripts = [...(await page.text()).matchAll(/<script[^>]* src="([^"]+)"/g)];
  expect(scripts).toHaveLength(1);
  const url = `${mesh.url}/${scripts[0][1]}`;
  const { headers } = await fetch(url);
  expect(headers.get("content-encoding")).toBe("gzip");
  expect(Number(headers.get("content-length"))).toSatisfy((bytes) => bytes > 0 && bytes < 200_000);

  const plain = await fetch(url, { headers: { "accept-encoding": "gzip;q=0" } });
  expect(plain.headers.get("content-encoding")).toBeNull();
  const again = await fetch(url, { headers: { "if-none-match": headers.get("etag")! } });
  expect(again.status).toBe(304);
});

test("groups and their pages follow what fails, is removed and is taken", async ({
  user,
  service,
}) => {
  const step = await service(({ id }) => (id.startsWith("rare") ? 422 : 400));
  const steps = [{ name: "charge", ...at(step) }];
  await user.apply(sequence("orders", steps));
  await user.send("sequence/orders", "rare0", "rare1", "rare2");
  await expect.poll(() => countsOf(user)).toEqual({ 422: 3 });
  await sendMany(user, "sequence/orders", ids(300));
  await expect.poll(() => countsOf(user)).toEqual({ 400: 300, 422: 3 });

  const [common, rare] = await groupsOf(user);
  const orders = { kind: "Sequence", namespace: user.namespace, name: "orders" };
  expect(common).toMatchObject({ home: orders, target: { ...orders, step: "charge" } });
  const pages = [await ask(user, "dead-letters/page", common.key)];
  for (let before; (before = pages.at(-1).older); ) {
    pages.push(await ask(user, "dead-letters/page", { ...common.key, before }));
  }
  const seen: string[] = pages.flatMap(({ rows }) => rows.map(({ eventId }) => eventId));
  expect(seen.toSorted()).toEqual(ids(300).toSorted());
  expect(await ask(user, "dead-letters/page", { ...common.key, before: pages[2].newer })).toEqual(
    pages[1],
  );

  // Neither the oldest nor among the newest, which are looked at first.
  const { rows } = await ask(user, "dead-letters/page", rare.key);
  await user.must(["dead", "purge", "--id", rows[1].id]);
  await expect.poll(() => countsOf(user)).toEqual({ 400: 300, 422: 2 });

  await user.must(["dead", "purge", "--code", "400", "--limit", "295"]);
  const sink = await service();
  await user.apply(sequence("orders", steps, { delivery: { deadLetterSink: at(sink) } }));
  await expect
    .poll(async () => (await ask(user, "description", orders)).subscriptions[0].awaitingSink)
    .toBe(0);
  await expect.poll(() => countsOf(user)).toEqual({ 400: 5, 422: 2 });
  expect((await ask(user, "dead-letters/page", rare.key)).rows).toEqual(
    [rows[0], rows[2]].map((row) => ({ ...row, takenBySink: true })),
  );

  await user.must(["delete", "sequence/orders"]);
  expect((await ask(user, "overview")).entries).toContainEqual(
    expect.objectContaining({ ...orders, isGone: true, deadLetters: 7 }),
  );
});

/** The result line of a replay. */
async function replay(user: User, command: object) {
  const url = `${user.url}/millrace/v1/dead-letters/replay`;
  const headers = { "content-type": "application/json" };
  const answer = await fetch(url, { method: "POST", headers, body: JSON.stringify(command) });
  return JSON.parse((await answer.text()).trim().split("\n").at(-1)!).result;
}

test("a replay stops where its preview did, and a group shows a letter that is left", async ({
  user,
  service,
}) => {
  const step = await service(({ id, attempt }) =>
    attempt > 1 ? 202 : { status: 400, body: `id=${id}` },
  );
  await user.apply(sequence("orders", [at(step)]));
  const fail = async (id: string, count: number) => {
    await user.send("sequence/orders", id);
    await expect.poll(() => groupsOf(user)).toMatchObject([{ count, response: `id=${id}` }]);
  };
  await fail("seen", 1);
  const [{ target }] = await groupsOf(user);
  const { lastId } = await replay(user, { ...target, dryRun: true });
  await fail("later", 2);
  await fail("last", 3);

  expect(await replay(user, { ...target, lastId })).toMatchObject({ done: 1 });
  await expect.poll(() => step.ids).toEqual(["seen", "later", "last", "seen"]);
  expect(await replay(user, { ...target, limit: 1 })).toMatchObject({ done: 1 });
  await expect.poll(() => groupsOf(user)).toMatchObject([{ count: 1, response: "id=later" }]);
});

test("responses too varied to group share one, and none is lost", async ({ user, service }) => {
  const step = await service(({ id }) => ({ status: 400, body: "x".repeat(Number(id.slice(1))) }));
  await user.apply(sequence("orders", [at(step)]));
  await sendMany(user, "sequence/orders", ids(80));
  await user.drained("sequence/orders");

  const rest = async () => (await groupsOf(user)).find(({ key }) => key.cause === undefined);
  await expect.poll(rest).toMatchObject({ count: 30 });
  expect(await groupsOf(user)).toHaveLength(51);
  expect(await ask(user, "dead-letters/page", (await rest()).key)).toMatchObject({ total: 80 });
});

test("a Broker's own group leaves out its Triggers' letters", async ({ user, service, nats }) => {
  await user.apply(broker("hub"), trigger("t", "hub", at(await service(() => 400))));
  await nats.request(user.subjectOf("broker/hub"), "junk");
  await user.send("broker/hub", "a", "b");
  await expect.poll(() => user.deadLetters("broker/hub")).toHaveLength(3);
  await expect.poll(() => groupsOf(user)).toHaveLength(2);

  const { target } = (await groupsOf(user)).find(({ key }) => key.kind === "Broker");
  expect(await replay(user, { ...target, dryRun: true })).toMatchObject({ done: 1 });
  await user.must(["dead", "purge", "broker/hub", "--unroutable"]);
  expect(await user.deadLetters()).toMatchObject([{ kind: "Trigger" }, { kind: "Trigger" }]);
});

test("a graph counts each Trigger's own events, and a pause is said once", async ({
  user,
  service,
}) => {
  const sink = await service();
  await user.apply(
    broker("hub"),
    trigger("all", "hub", at(sink)),
    trigger("none", "hub", at(sink), ofType("other")),
  );
  const hub = { kind: "Broker", namespace: user.namespace, name: "hub" };
  const step = (name: string, more: object) =>
    expect.objectContaining({ name: { ...hub, kind: "Trigger", name }, ...more });

  await user.send("broker/hub", "a", "b", "c");
  await expect
    .poll(() => ask(user, "graph", hub))
    .toMatchObject({
      accepted: 3,
      backlog: 0,
      steps: expect.arrayContaining([
        step("all", { deliveries: 3 }),
        step("none", { deliveries: 0 }),
      ]),
    });

  await ask(user, "pause", { ...hub, paused: true });
  expect((await ask(user, "graph", hub)).steps).toContainEqual(step("all", { pausedBy: hub }));
  const { entries } = await ask(user, "overview");
  expect(entries.filter(({ namespace }) => namespace === user.namespace)).toMatchObject([
    { ...hub, isPaused: true, held: { reason: "Paused" }, troubled: [] },
  ]);
});
