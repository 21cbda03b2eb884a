import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, vi } from "vitest";
import {
  broker,
  COMMAND,
  type Defer,
  millrace,
  Process,
  ROOT,
  scratchFolder,
  sequence,
  startUp,
  test,
  trigger,
} from "../harness/index.ts";

const built = (name: string) => pathToFileURL(join(dirname(COMMAND), `library/${name}.js`)).href;
const { createClient, ...errors } = await import(built("client"));
const { startMesh, TimeoutError } = await import(built("testing"));

const mesh = await startMesh({ flags: ["--max-steps", "3"] });
afterAll(mesh.stop);

const LONG = 9007199254740993n;
const failureOf = (attempt) => attempt.then(() => undefined).catch((error) => error);

/** A flow whose steps are stand-ins, each with its handler. */
async function flowOf(name: string, handlers: Record<string, unknown>) {
  const services = {};
  for (const [step, handler] of Object.entries(handlers)) {
    services[step] = await mesh.service(`${name}-${step}`, handler);
  }
  const steps = Object.keys(handlers).map((step) => ({ name: step, ref: `${name}-${step}` }));
  await mesh.apply({ objects: [sequence(name, steps)] });
  return { target: `sequence/${name}`, ...services };
}

const endpoint = (name: string, url: string) =>
  `apiVersion: millrace.dev/v1\nkind: Endpoint\nmetadata: { name: ${name} }\nspec:\n  url: ${url}\n`;

function isListening(url: string) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

describe("apply", () => {
  test("takes files, text and objects together, and returns what was skipped", async ({
    defer,
  }) => {
    const folder = await scratchFolder(defer);
    await writeFile(join(folder, "a.yaml"), endpoint("filed", "http://127.0.0.1:1"));
    const sources = [
      { file: pathToFileURL(folder) },
      { yaml: "apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }" },
      { objects: [sequence("mixed", [{ ref: "filed" }])] },
    ];

    await mesh.apply(sources, { dryRun: true });
    expect(await mesh.get("sequence/mixed")).toBeUndefined();
    const { resources, warnings } = await mesh.apply(sources);

    expect(resources).toEqual([
      { target: "endpoint/filed", namespace: "default", action: "created" },
      { target: "sequence/mixed", namespace: "default", action: "created" },
    ]);
    expect(warnings).toMatchObject([{ file: "<yaml>", message: expect.stringMatching(/skip/) }]);
    expect(await mesh.get("seq/mixed")).toMatchObject({ ready: true, notes: [] });
    expect(await mesh.list("sequences")).toMatchObject([{ target: "sequence/mixed" }]);
    expect(await createClient({ server: mesh.url, namespace: "other" }).list()).toEqual([]);
  });

  test("places its own errors and the gateway's, and stores nothing", async () => {
    const good = { yaml: endpoint("unstored", "http://127.0.0.1:1") };
    const misspelled = { yaml: endpoint("bad", "http://127.0.0.1:1").replace("url:", "uri:") };
    const long = { objects: [sequence("long", Array(4).fill({ ref: "filed" }))] };

    const own = await failureOf(mesh.apply([good, misspelled]));
    const gateways = await failureOf(mesh.apply([good, long]));

    expect(own).toBeInstanceOf(errors.ManifestError);
    expect(own.message).toMatch(/^<yaml>:5:3: .*url/m);
    expect(gateways.diagnostics).toMatchObject([{ file: "<objects[0]>" }]);
    expect(await mesh.get("endpoint/unstored")).toBeUndefined();
  });

  test("says what holds a flow, which a stand-in then frees", async () => {
    const flow = { objects: [sequence("held", [{ ref: "absent" }])] };
    await mesh.apply(flow, { wait: false });
    await expect.poll(async () => (await mesh.get("sequence/held")).notes[0]).toMatch(/absent/);

    const failure = await failureOf(mesh.apply(flow, { timeoutMs: 20 }));

    expect(failure).toBeInstanceOf(errors.TimeoutError);
    expect(failure.message).toMatch(/sequence\/held.*absent/);
    await mesh.service("absent");
    await mesh.wait("sequence/held", "ready");
  });
});

test("data of each form passes through a reply unaltered", async () => {
  const { target, last } = await flowOf("forms", {
    first: (event) => ({ ...event, type: "seen" }),
    last: undefined,
  });
  const exact = new TextEncoder().encode("[0.10000000000000000001, 1]");
  const cases = [
    [{ data: { id: LONG } }, `{"id":${LONG}}`],
    [{ data: "héllo" }, '"héllo"'],
    [{ data: "héllo", datacontenttype: "text/plain" }, "héllo"],
    [{ data: new Uint8Array([0, 1]) }, "\0\u0001"],
    [{ time: "2026-03-01T14:30:00.123456+01:00", subject: "a b%", partitionkey: "k" }, ""],
  ];

  for (const [fields, text] of cases) {
    const sent = await mesh.send(target, { type: "t", ...fields });
    const event = await last.next();
    expect(event).toMatchObject({ ...fields, id: sent.id, type: "seen" });
    expect(new TextDecoder().decode(event.dataBytes)).toBe(text);
  }
  const sent = await mesh.send(target, { type: "t", data: exact, datacontenttype: "text/json" });
  expect(sent.dataBytes).toEqual(exact);
});

test("a paused event is found, holds a deletion, and goes on once", async () => {
  const { target, only } = await flowOf("paused", { only: undefined });
  await mesh.pause(target, { step: 0 });
  const event = { type: "t", id: "a", data: { customer: LONG } };
  await mesh.send(target, event, { idempotencyKey: "k" });
  await mesh.send(target, event, { idempotencyKey: "k" });

  expect(await mesh.find(target, { where: { "data.customer": LONG } })).toMatchObject([
    { flow: target, step: "only", state: "waiting", event: { id: "a" } },
  ]);
  expect(await mesh.find(target, { where: { "data.customer": LONG - 1n } })).toEqual([]);
  expect((await mesh.describe(target)).steps).toMatchObject([
    { step: "only", paused: true, backlog: 1, delivery: { retry: 0 } },
  ]);
  await expect(mesh.wait(target, "drained", { timeoutMs: 0 })).rejects.toThrow(TimeoutError);
  await expect(mesh.delete(target)).rejects.toMatchObject({ name: "RefusedError", status: 409 });

  await mesh.resume(target, { step: "only" });
  await mesh.wait(target, "drained");
  expect(only.events).toHaveLength(1);
  await mesh.delete(target);
  expect(await mesh.get(target)).toBeUndefined();
});

test("dead letters are explained, listed, mended, replayed and purged", async () => {
  const { target, ship } = await flowOf("dead", {
    charge(event) {
      if (event.id === "thrown") throw new Error("a bug");
      return event.data.paid || event.data === "paid" ? event : { status: 422, body: "unpaid" };
    },
    ship: undefined,
  });
  await mesh.send(target, { type: "t", id: "json", data: { customer: LONG } });
  await mesh.send(target, { type: "t", id: "text", data: "due", datacontenttype: "text/plain" });
  await mesh.send(target, { type: "t", id: "thrown" });
  await mesh.wait(target, "drained");

  await expect(ship.next({ timeoutMs: 0 })).rejects.toThrow(
    /step charge: event thrown is a dead letter: 500 Error: a bug/,
  );
  const lettersOf = async (filter) => (await mesh.deadLetters({ target, ...filter })).letters;
  const all = await lettersOf({});
  expect(await mesh.deadLetters({ target, limit: 3 })).toEqual({ letters: all, hasMore: false });
  expect(await mesh.deadLetters({ target, limit: 2 })).toEqual({
    letters: all.slice(1),
    hasMore: true,
  });

  const [json] = await lettersOf({ where: { id: "json" }, since: new Date(0) });
  expect(json).toMatchObject({ step: "charge", reason: "status", code: 422, response: "unpaid" });
  const elsewhere = createClient({ server: mesh.url, namespace: "other" });
  expect((await elsewhere.deadLetters({ id: json.id })).letters).toMatchObject([
    { namespace: "default" },
  ]);
  await expect(elsewhere.purge({ id: null, code: 422 })).rejects.toThrow(errors.ArgumentError);
  const data = { ...json.event.data, paid: true };
  expect(await mesh.replay({ id: json.id, data })).toEqual({ replayed: 1, kept: [] });
  expect((await ship.next()).data).toEqual({ customer: LONG, paid: true });
  await expect(mesh.replay({ id: json.id })).rejects.toThrow(errors.NotFoundError);

  const [text] = await lettersOf({ code: [422] });
  expect(await mesh.replay({ id: text.id, data: null, dryRun: true })).toMatchObject({
    replayed: 1,
  });
  await mesh.replay({ id: text.id, data: "paid" });
  expect((await ship.next()).data).toBe("paid");

  expect(await mesh.purge({ target, id: [] })).toEqual({ purged: 0 });
  expect(await mesh.purge({ target, all: true, dryRun: true })).toEqual({ purged: 1 });
  await mesh.delete(target);
  expect(await mesh.replay({ target, all: true })).toEqual({
    replayed: 0,
    kept: [{ count: 1, cause: expect.stringContaining("is not there") }],
  });
  expect(await mesh.purge({ target, reason: "status" })).toEqual({ purged: 1 });
  expect(await lettersOf({ limit: Infinity })).toEqual([]);
});

test("api stands in for the plain requests of a flow, and asks no provider for a token", async () => {
  const stock = await mesh.api("stock", ({ query }) =>
    query.page === "1"
      ? { status: 201, headers: { Location: "/held/7" }, body: { id: LONG } }
      : { status: 400, body: "no such page" },
  );
  const [billing, end] = [await mesh.api("billing"), await mesh.service("end")];
  // The secret does not exist, so no event would get through if this were kept.
  const oauth2 = {
    tokenUrl: "https://login.invalid/token",
    clientId: "a",
    clientSecret: { secret: "none" },
  };
  const spec = { url: "https://billing.invalid", auth: { oauth2 } };
  const steps = [
    {
      ref: "stock",
      request: {
        method: "PUT",
        path: "/stock/{% data.sku %}",
        query: { page: "{% data.page %}" },
        json: { qty: 2 },
      },
      result: { id: "{% $response.body.id %}", at: "{% $response.headers.location %}" },
    },
    { ref: "billing", request: { form: { held: "{% data.at %}" } } },
    { ref: "end" },
  ];
  const real = {
    apiVersion: "millrace.dev/v1",
    kind: "Endpoint",
    metadata: { name: "billing" },
    spec,
  };
  await mesh.apply({ objects: [real, sequence("plain", steps)] });
  const target = "sequence/plain";

  await mesh.send(target, { type: "t", data: { sku: "a/b", page: 1 } });

  expect((await end.next()).data).toEqual({ sku: "a/b", page: 1, id: LONG, at: "/held/7" });
  expect(await stock.next()).toEqual({
    method: "PUT",
    path: "/stock/a%2Fb",
    query: { page: "1" },
    headers: expect.objectContaining({ "content-type": "application/json" }),
    body: { qty: 2 },
  });
  expect(billing.requests.map(({ body }) => body)).toEqual([{ held: "/held/7" }]);
  expect(await failureOf(stock.next({ timeoutMs: 1 }))).toMatchObject({
    message: expect.stringContaining("no request reached stock"),
  });

  await mesh.send(target, { type: "t", data: { sku: "c", page: 2 } });
  await mesh.wait(target, "drained");
  expect((await mesh.deadLetters({ target })).letters).toMatchObject([
    { code: 400, request: expect.stringContaining(`PUT ${stock.url}/stock/c?page=2`) },
  ]);
  await mesh.purge({ target, all: true });
});

test("a Trigger's filter errors are in its notes and its fields", async () => {
  const { url } = await mesh.service("picky");
  const filters = [{ jsonata: "data + 1 > 2" }];
  await mesh.apply({
    objects: [broker("picky"), trigger("picky", "picky", { uri: url }, { filters })],
  });

  await mesh.send("broker/picky", { type: "t", data: "text" });

  await expect
    .poll(() => mesh.get("trigger/picky"))
    .toMatchObject({
      filterErrors: { count: 1, lastTime: expect.any(Date) },
      notes: [expect.stringContaining("counted as no match")],
    });
  for (const target of ["trigger/picky", "broker/picky"]) await mesh.delete(target);
});

test("tail shows what is sent once it has resolved, and ends on its signal", async () => {
  const { target } = await flowOf("tailed", { only: () => ({ status: 400 }) });
  const ending = new AbortController();
  const sightings = await mesh.tail(target, { where: { id: "b" }, signal: ending.signal });
  for (const id of ["a", "b"]) await mesh.send(target, { type: "t", id, data: LONG });

  const seen = [];
  for await (const { state, event } of sightings) {
    // The abort comes while the loop waits for more.
    if (seen.push([state, event.id, event.data]) === 2) setImmediate(() => ending.abort());
  }

  expect(seen).toEqual([
    ["accepted", "b", LONG],
    ["dead", "b", LONG],
  ]);
});

test("a Broker's Trigger reaches a stand-in, whatever URL the manifests give it", async () => {
  const audit = await mesh.service("audit");
  await mesh.apply({
    yaml: `${endpoint("audit", "http://127.0.0.1:1")}---
{ apiVersion: eventing.knative.dev/v1, kind: Broker, metadata: { name: default } }
---
apiVersion: eventing.knative.dev/v1
kind: Trigger
metadata: { name: paid }
spec: { broker: default, filter: { attributes: { type: paid } }, subscriber: { ref: audit } }`,
  });

  for (const type of ["placed", "paid"]) await mesh.send("broker/default", { type });
  await mesh.wait("trigger/paid", "drained");

  expect(audit.events).toMatchObject([{ type: "paid" }]);
  expect((await mesh.describe("broker/default")).steps).toMatchObject([{ target: "trigger/paid" }]);
});

test("a PingSource's tick reaches a stand-in", async () => {
  const clock = await mesh.service("clock");
  const spec = {
    schedule: "* * * * * *",
    contentType: "application/json",
    data: `${LONG}`,
    sink: { ref: "clock" },
  };
  const metadata = { name: "tick" };
  await mesh.apply({
    objects: [{ apiVersion: "sources.knative.dev/v1", kind: "PingSource", metadata, spec }],
  });

  expect(await clock.next()).toMatchObject({ type: "dev.knative.sources.ping", data: LONG });
  expect(await mesh.describe("pingsource/tick")).toMatchObject({ ready: true });
  await mesh.delete("pingsource/tick", { force: true });
});

test.for([
  ["ArgumentError", /KIND\/NAME/, () => mesh.get("orders")],
  ["ArgumentError", /a target is a string/, () => mesh.describe()],
  ["ArgumentError", /\{ file: PATH \}/, () => mesh.apply("flow.yaml")],
  ["ArgumentError", /cannot read absent.yaml/, () => mesh.apply({ file: "absent.yaml" })],
  ["ArgumentError", /no manifests/, () => mesh.apply({ yaml: "" })],
  ["ArgumentError", /"dryrun" is not an option/, () => mesh.purge({ all: true, dryrun: true })],
  ["ArgumentError", /say which/, () => mesh.purge({ id: undefined, where: {} })],
  ["ArgumentError", /"id" must be/, () => mesh.purge({ where: { id: undefined } })],
  ["ArgumentError", /dryRun cannot be null/, () => mesh.purge({ all: true, dryRun: null })],
  ["ArgumentError", /step cannot be null/, () => mesh.pause("sequence/a", { step: null })],
  ["ArgumentError", /recursive cannot be null/, () => mesh.apply({ file: "a", recursive: null })],
  ["ArgumentError", /namespace cannot be null/, async () => createClient({ namespace: null })],
  ["ArgumentError", /limit must be/, () => mesh.deadLetters({ limit: 0 })],
  ["ArgumentError", /mends one/, () => mesh.replay({ all: true, data: 1 })],
  ["ArgumentError", /needs a type/, () => mesh.send("channel/a", {})],
  ["ArgumentError", /time/, () => mesh.send("channel/a", { type: "t", time: "noon" })],
  ["ArgumentError", /"tags" must be/, () => mesh.send("channel/a", { type: "t", tags: [] })],
  ["ArgumentError", /timeoutMs/, () => mesh.wait("channel/a", "ready", { timeoutMs: "5s" })],
  ["ArgumentError", /Bad Name/, () => mesh.service("Bad Name")],
  ["ArgumentError", /server is not valid/, async () => createClient({ server: "ftp://a" })],
  ["ArgumentError", /adminToken must be/, async () => createClient({ adminToken: "a\nb" })],
  ["NotFoundError", /absent/, () => mesh.send("channel/absent", { type: "t" })],
  ["NotFoundError", /absent/, () => mesh.tail("channel/absent")],
  ["MillraceError", /while starting.*\n.*--colour/, () => startMesh({ flags: ["--colour"] })],
  ["TimeoutError", /did not start in/, () => startMesh({ timeoutMs: 1 })],
])("a %s says %s", async ([name, message, attempt]) => {
  const failure = await failureOf(attempt());

  expect(failure).toBeInstanceOf(errors[name]);
  expect(failure).toMatchObject({ name, message: expect.stringMatching(message) });
});

test("the server and the tokens come from the command's variables, or options", async ({
  defer,
}) => {
  const env = { MILLRACE_ADMIN_TOKEN: "admin", MILLRACE_PUBLISH_TOKEN: "publish" };
  const { url, process: up } = await startUp(defer, [], { env });
  defer(() => vi.unstubAllEnvs());
  for (const entry of Object.entries({ ...env, MILLRACE_SERVER: url })) vi.stubEnv(...entry);
  const sendWith = (options) => createClient(options).send("channel/absent", { type: "t" });

  expect(await createClient().list()).toEqual([]);
  await expect(createClient({ adminToken: "no" }).list()).rejects.toMatchObject({ status: 401 });
  await expect(sendWith({ adminToken: "no" })).rejects.toMatchObject({ status: 404 });
  await expect(sendWith({ publishToken: "no" })).rejects.toMatchObject({ status: 401 });
  await up.stop();
  await expect(createClient().list()).rejects.toThrow(errors.UnreachableError);
});

test.for([
  ["stops it", "await mesh[Symbol.asyncDispose](); await mesh.stop();"],
  ["forgets it", ""],
  ["is killed with its whole group", 'process.kill(-process.pid, "SIGKILL");'],
])("a mesh is silent, and leaves nothing when its test %s", async ([, ending], { defer }) => {
  const TMPDIR = await scratchFolder(defer);
  const script = `
    const mesh = await (await import("${built("testing")}")).startMesh();
    await mesh.service("shop");
    await new Promise((done) => process.stdout.write(mesh.url + " " + mesh.natsUrl, done));
    ${ending}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    // A setting of the developer's, which the mesh would refuse if it saw it.
    env: { ...process.env, TMPDIR, MILLRACE_PREFIX: "not valid" },
    detached: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await once(child, "close");

  expect(output).toMatch(/^http:\S+ nats:\S+$/);
  await expect.poll(() => readdir(TMPDIR)).toEqual([]);
  await expect.poll(() => Promise.all(output.split(" ").map(isListening))).toEqual([false, false]);
});

/** What `init` writes, the manual's examples, and the packages that they import. */
async function projectOfTheManual(defer: Defer) {
  const cwd = await scratchFolder(defer);
  await millrace(["init"], { cwd });
  const page = await readFile(join(ROOT, "docs/library.md"), "utf8");
  for (const [, code, file] of page.matchAll(/```js\n(\/\/ (\S+)\n.*?)```/gs)) {
    await writeFile(join(cwd, file), code);
  }
  const installed = join(cwd, "node_modules/millrace");
  await mkdir(installed, { recursive: true });
  await symlink(join(ROOT, "package.json"), join(installed, "package.json"));
  await symlink(dirname(COMMAND), join(installed, "dist"));
  await symlink(join(ROOT, "node_modules/vitest"), join(cwd, "node_modules/vitest"));
  return cwd;
}

test("the manual's examples run", async ({ defer }) => {
  const cwd = await projectOfTheManual(defer);
  const command = join(ROOT, "node_modules/vitest/vitest.mjs");
  const tested = await millrace(["run"], { cwd, command, env: { NO_COLOR: "1" } });
  expect(tested).toMatchObject({ code: 0, stdout: expect.stringMatching(/Tests +3 passed/) });

  const shop = new Process([], { cwd, command: "service.mjs", env: { PORT: "0" } });
  defer(() => shop.stop());
  const [url] = await shop.printed(/http:\S+(?=\n)/);
  const flow = await readFile(join(cwd, "flow.yaml"), "utf8");
  await mesh.apply({ yaml: flow.replace(/http:\S+/, url) });
  const env = { MILLRACE_SERVER: mesh.url };
  expect(await millrace([], { cwd, command: "deploy.mjs", env })).toMatchObject({
    code: 0,
    stdout: "sequence/orders deleted\nendpoint/shop deleted\n",
  });
  expect(await millrace([], { cwd, command: "mend.mjs", env })).toEqual({
    code: 0,
    stdout: "the card does not cover 600\n",
    stderr: "",
  });
  await expect.poll(() => shop.stdout).toContain("shipped jam");

  const client = createClient({ server: mesh.url });
  const [{ run }] = (await client.history({ where: { "data.item": "jam" } })).runs;
  await expect.poll(async () => (await client.timeline(run)).attempts).toHaveLength(4);
  await mesh.wait("sequence/orders", "drained");
  expect(await millrace([], { cwd, command: "support.mjs", env })).toEqual({
    code: 0,
    stdout:
      "reserve 200 delivered\ncharge 422 dead\ncharge 200 delivered\nship 200 delivered\n1 resent\n",
    stderr: "",
  });
});

describe("steps that wait and undo", () => {
  test("endWaits follows a send at once, and times out only what was not answered", async () => {
    const target = "sequence/approvals";
    const mail = await mesh.service("approvals-mail");
    const waitFor = { broker: "office", type: "approved", key: "data.order", timeout: "2d" };
    const steps = [
      { name: "pause", delay: "3d" },
      { name: "approval", waitFor },
      { ref: "approvals-mail" },
    ];
    const { warnings } = await mesh.apply({
      objects: [broker("office"), sequence("approvals", steps)],
    });
    expect(warnings).toEqual([]);

    for (const order of [1, 2, 3]) await mesh.send(target, { type: "t", data: { order } });
    expect(await mesh.endWaits(target, { where: { "data.order": 1 } })).toEqual({ ended: 1 });
    expect(await mesh.endWaits(target, { step: "pause" })).toEqual({ ended: 2 });
    await mesh.wait(target, "drained");
    expect(await mesh.get(target)).toMatchObject({ backlog: 0, scheduled: 3 });
    expect(await mesh.find(target, { where: { "data.order": 2 } })).toMatchObject([
      { state: "scheduled", schedule: { due: expect.any(Date), key: "2" } },
    ]);

    await mesh.send("broker/office", { type: "approved", data: { order: 2 } });
    expect(await mesh.endWaits(target)).toEqual({ ended: 2 });
    expect((await mail.next()).data).toEqual({ order: 2 });
    await mesh.wait(target, "drained");
    expect((await mesh.deadLetters({ target, reason: "timeout" })).letters).toHaveLength(2);
  });

  test("undo warns of an unknown outcome, and a failed undo names its own letter", async () => {
    const target = "sequence/sagas";
    const statuses = { "/charge": 200, "/ship": 500, "/refund": 400 };
    await mesh.api("sagas", ({ path }) => ({ status: statuses[path] }));
    const call = (name: string) => ({ name, ref: "sagas", request: { path: `/${name}` } });
    const steps = [{ ...call("charge"), undo: { request: { path: "/refund" } } }, call("ship")];
    await mesh.apply({ objects: [sequence("sagas", steps)] });
    const { run } = await mesh.send(target, { type: "t", data: {} });
    await mesh.wait(target, "drained");

    await expect(mesh.undo({ target })).rejects.toThrow("say which dead letters");
    expect(await mesh.undo({ target, all: true })).toEqual({
      started: 1,
      unknownOutcome: 1,
      kept: [],
      warnings: [expect.stringContaining("may have taken effect")],
    });
    await mesh.wait(target, "drained");
    const { letters } = await mesh.deadLetters({ target });
    expect(letters).toMatchObject([{ undo: "failed", call: "undo charge" }, { undo: "undone" }]);
    await expect
      .poll(async () => (await mesh.timeline(run)).attempts.at(-1))
      .toMatchObject({ call: "undo charge", outcome: "dead", deadLetterId: letters[0].id });
  });
});
