import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { Support } from "../harness/history.ts";
import { type Defer, Process, ROOT, startUp, test, User } from "../harness/index.ts";
import { startWithSecrets } from "../harness/secrets.ts";
import { untilLetters, untilScheduled } from "../harness/steps.ts";

const read = (path: string) => readFile(join(ROOT, path), "utf8");

async function startServices(defer: Defer, env = {}) {
  const command = join(ROOT, "examples/orders/services.mjs");
  const services = new Process([], { command, env: { PORT: "0", ...env } });
  defer(() => services.stop());
  const [, port] = await services.printed(/port (\d+)/);
  return { services, port };
}

async function applyExample(user, name: string, port: string) {
  const stdin = (await read(`examples/${name}/flow.yaml`)).replaceAll("9001", port);
  await user.must(["apply", "-f", "-", "--wait"], { stdin });
}

test("the orders example fails at its charge, and ships after a replay", async ({
  user,
  defer,
}) => {
  const { services, port } = await startServices(defer, { CHARGE: "down" });
  await applyExample(user, "orders", port);

  await user.must(["send", "sequence/orders", "--type", "order.placed", "--data", '{"id": 1}']);
  await services.printed(/failed-charges order.validated/);
  expect(services.stdout.match(/^\/charge/gm)).toHaveLength(5);
  await expect.poll(() => user.deadLetters()).toMatchObject([{ takenBySink: true }]);

  await services.stop();
  const mended = await startServices(defer, { PORT: port });
  await user.must(["dead", "replay", "sequence/orders", "--all"]);
  await expect.poll(() => mended.services.stdout).toContain('/ship order.charged {"id": 1}');
});

test("the fan-out example reaches the audit and both branches", async ({ user, defer }) => {
  const { services, port } = await startServices(defer);
  await applyExample(user, "fan-out", port);

  await user.send("channel/paid", "a");

  const paths = () => services.stdout.match(/^\/\w+/gm)?.toSorted();
  await expect.poll(paths).toEqual(["/audit", "/mail", "/ship", "/validate"]);
});

test("the broker example ships by replies, and reviews a large order", async ({ user, defer }) => {
  const { services, port } = await startServices(defer);
  await applyExample(user, "broker", port);

  await user.must(["send", "broker/shop", "--type", "order.placed", "--attr", "total=250"]);

  const paths = () => services.stdout.match(/^\/\w+/gm)?.toSorted();
  await expect.poll(paths).toEqual(["/charge", "/review", "/ship", "/validate"]);
});

test("a flow runs over three services that know nothing of CloudEvents", async ({ defer }) => {
  const folder = join(ROOT, "examples/existing-services");
  const mesh = await startUp(defer, ["--secrets", join(folder, "secrets")]);
  const env = { PORT: "0", NATS: mesh.nats };
  const services = new Process([], { command: join(folder, "services.mjs"), env });
  defer(() => services.stop());
  const [, port] = await services.printed(/port (\d+)/);
  const user = new User(mesh.url);
  const stdin = (await read("examples/existing-services/flow.yaml")).replaceAll("9002", port);
  await user.must(["apply", "-f", "-", "--wait"], { stdin });

  await user.must([
    "send",
    "sequence/checkout",
    "--type",
    "order.placed",
    "--data",
    '{"order": 7}',
  ]);

  await services.printed(/shipped.*\n/);
  expect(services.stdout.split("\n").slice(1, -1)).toEqual([
    'charged {"order": 7}',
    'booked {"order":7,"charge":1}',
    'shipped {"order":7,"charge":1}',
  ]);
});

test("a signed webhook goes through three APIs, and ends with their results", async ({ defer }) => {
  const folder = join(ROOT, "examples/webhook-to-apis");
  const services = new Process([], { command: join(folder, "services.mjs"), env: { PORT: "0" } });
  defer(() => services.stop());
  const [, port] = await services.printed(/port (\d+)/);
  const withPort = async (file: string) =>
    (await readFile(join(folder, file), "utf8")).replaceAll("9003", port);
  const mesh = await startWithSecrets(defer);
  for (const name of await readdir(join(folder, "secrets")))
    await mesh.put(name, await withPort(`secrets/${name}`));
  const user = new User(mesh.url);
  await user.must(["apply", "-f", "-", "--wait"], { stdin: await withPort("flow.yaml") });

  const order = '{"order": 9007199254740993, "sku": "green tea", "quantity": 2, "price": 4.50}';
  await user.must([
    "send",
    "webhooksource/shop",
    "--secrets",
    mesh.folder,
    "--type",
    "orders/create",
    "--data",
    order,
  ]);

  await services.printed(/archived.*\n/);
  const results =
    '"reservation":{"warehouse":"north"},"charge":{"id":"ch_9007199254740993","status":"paid"},"announced":true';
  expect(services.stdout.split("\n").slice(1, -1)).toEqual([
    'reserved /stock/green%20tea/reservations/9007199254740993 {"quantity":2}',
    "charged order=9007199254740993&cents=900",
    "chat Order 9007199254740993 is paid, with charge ch_9007199254740993",
    `archived ${order.slice(0, -1)},${results}}`,
  ]);
});

test("an order goes from its webhook to the reminder, or is undone", async ({ defer }) => {
  const folder = join(ROOT, "examples/fulfilment");
  const secrets = ["--secrets", join(folder, "secrets")];
  const services = new Process([], { command: join(folder, "services.mjs"), env: { PORT: "0" } });
  defer(() => services.stop());
  const [, port] = await services.printed(/port (\d+)/);
  const user = new User((await startUp(defer, secrets)).url);
  const support = new Support(user);
  const stdin = (await read("examples/fulfilment/flow.yaml")).replaceAll("9004", port);
  await user.must(["apply", "-f", "-", "--wait"], { stdin });

  const flow = "sequence/orders";
  const checks = { ...support.nameOf(flow), step: "checks" };
  const approve = (order: number) =>
    support.send("broker/office", "approval", { order }, { "ce-type": "order.approved" });
  function place(order: number, fields: object) {
    const items = ["tea", "jam"].map((name) => ({ sku: `${name}-${order}`, qty: 2 }));
    const data = JSON.stringify({ order, items, ...fields });
    return user.must(["send", "webhooksource/shop", ...secrets, "--data", data]);
  }

  // Order 1's approval comes while the run is held before the step that waits for it.
  await support.api.setPaused({ ...checks, paused: true });
  await place(1, { total: 1500 });
  await services.printed(/reserved 2 tea-1/);
  await approve(1);
  await user.drained("broker/office");
  await support.api.setPaused({ ...checks, paused: false });
  await Promise.all([
    place(2, { total: 20 }),
    place(3, { total: 3000 }),
    place(4, { total: 40, email: "eve@fraud.example" }),
    place(5, { total: 50, country: "AQ" }),
  ]);
  await untilLetters(user, 1);
  await untilScheduled(support, flow, 4);
  expect(services.stdout).not.toMatch(/for order [34]/);

  await approve(3);
  await services.printed(/shipped order 3/);
  await user.must(["retry", flow, "--step", "approval", "--where", "data.order=4"]);
  expect(await untilLetters(user, 2)).toMatchObject([
    { step: "ship", code: 422, undo: "undone", event: { data: { order: 5 } } },
    { step: "approval", reason: "timeout", undo: "undone", event: { data: { order: 4 } } },
  ]);
  await untilScheduled(support, flow, 3);
  expect(services.stdout).not.toContain("chat");
  await user.must(["retry", flow]);

  const printed = (pattern: RegExp) => [...services.stdout.matchAll(pattern)].map(([, id]) => id);
  const reminded = () => printed(/chat: Ask order (\d) for a review/g).toSorted();
  await expect.poll(reminded).toEqual(["1", "2", "3"]);
  expect(printed(/charged \d+ for order (\d)/g).toSorted()).toEqual(["1", "2", "3", "5"]);
  expect(printed(/shipped order (\d)/g).toSorted()).toEqual(["1", "2", "3"]);
  expect(printed(/refunded (\w+)/g)).toEqual(printed(/for order 5 as (\w+)/g));
  const reservationsOf = (order: number) => printed(new RegExp(`-${order} as (\\w+)`, "g"));
  const unreserved = printed(/unreserved (\w+)/g);
  expect(unreserved).toHaveLength(4);
  expect(unreserved.toSorted()).toEqual([5, 4].flatMap(reservationsOf).toSorted());
  expect(services.stdout.indexOf("refunded")).toBeLessThan(services.stdout.indexOf("unreserved"));
});
