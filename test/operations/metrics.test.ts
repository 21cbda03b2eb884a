import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect } from "vitest";
import { parse, stringify } from "yaml";
import { request } from "../harness/control.ts";
import { sendMany, withHeaders } from "../harness/events.ts";
import {
  at,
  channel,
  type Defer,
  echo,
  eventHeaders,
  ids,
  ROOT,
  replying,
  scratchFolder,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import { commandWithout } from "../harness/missing-package.ts";

const MONITORING = join(ROOT, "deploy/monitoring");
const PROMETHEUS = process.env.MILLRACE_TEST_PROMETHEUS;

const textAt = async (url: string) => (await fetch(`${url}/metrics`)).text();

/** Scrapes once. `value` takes a metric's name after `millrace_`, and finds one series at most. */
async function scrape({ url, namespace }: { url: string; namespace?: string }) {
  const series = [...(await textAt(url)).matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map(
    ([, metric, labels = "", value]) => ({
      metric,
      labels: Object.fromEntries([...labels.matchAll(/(\w+)="(.*?)"/g)].map(([, k, v]) => [k, v])),
      value: Number(value),
    }),
  );
  const own = series.filter(({ labels }) => labels.namespace === namespace);
  const all = (name: string, wanted = {}) =>
    own.filter(
      ({ metric, labels }) =>
        metric === `millrace_${name}` &&
        Object.entries(wanted).every(([label, value]) => labels[label] === value),
    );
  function value(name: string, wanted = {}) {
    const found = all(name, wanted);
    expect(found.length).toBeLessThan(2);
    return found[0]?.value;
  }
  return { own, all, value };
}

const poll = (user: User, name: string, labels = {}) =>
  expect.poll(async () => (await scrape(user)).value(name, labels));

async function pause(user: User, kind: string, name: string, step?: string) {
  const body = { namespace: user.namespace, kind, name, step, paused: true };
  expect(await request("POST", `${user.url}/millrace/v1/pause`, body)).toMatchObject({
    status: 200,
  });
}

test("a scheduled event is measured apart from the backlog, and only where a step waits", async ({
  user,
}) => {
  const steps = [
    { name: "pause", delay: "1h" },
    { name: "mail", uri: "http://127.0.0.1:9" },
  ];
  await user.apply(sequence("later", steps));
  await user.send("sequence/later", "e");

  await poll(user, "scheduled", { kind: "Sequence" }).toBe(1);
  await poll(user, "backlog", { kind: "Sequence" }).toBe(0);
  const { value } = await scrape(user);
  expect(value("scheduled", { step: "pause" })).toBe(1);
  expect(value("scheduled", { step: "mail" })).toBeUndefined();
  expect(value("oldest_waiting_seconds", { step: "pause" })).toBe(0);
  expect(value("delivering", { step: "pause" })).toBe(1);
});

test("a flow's attempts are counted by step and outcome, and its sink's apart", async ({
  user,
  service,
}) => {
  const answers = { flaky: 503, bad: 400, quiet: 202 };
  const first = await service((call) => (call.attempt === 1 && answers[call.id]) || echo(call));
  const [second, sink] = [await service(), await service(({ attempt }) => [503, 400][attempt - 1])];
  const delivery = { retry: 1, backoffDelay: "10ms", deadLetterSink: at(sink) };
  await user.apply(sequence("orders", [{ name: "charge", ...at(first), delivery }, at(second)]));
  const charge = { kind: "Subscription", name: "orders-kn-sequence-0", flow: "orders" };
  expect((await scrape(user)).all("deliveries_total", { step: "charge", outcome: "dead" })).toEqual(
    [
      {
        metric: "millrace_deliveries_total",
        labels: { namespace: user.namespace, ...charge, step: "charge", outcome: "dead" },
        value: 0,
      },
    ],
  );

  await user.send("sequence/orders", "good", "flaky", "bad", "quiet");
  await poll(user, "sink_deliveries_total", { outcome: "refused" }).toBe(1);
  await poll(user, "deliveries_total", { step: "1", outcome: "delivered" }).toBe(2);
  await poll(user, "backlog", { kind: "Sequence" }).toBe(0);

  const { all, value } = await scrape(user);
  const byOutcome = (name: string) =>
    Object.fromEntries(all(name, charge).map((each) => [each.labels.outcome, each.value]));
  expect(byOutcome("deliveries_total")).toEqual({ delivered: 2, retried: 1, dead: 1, stopped: 1 });
  expect(byOutcome("sink_deliveries_total")).toEqual({ delivered: 0, retried: 1, refused: 1 });
  expect(value("delivery_duration_seconds_count", charge)).toBe(5);
  expect(value("delivery_duration_seconds_sum", charge)).toBeGreaterThan(0);
  expect(all("dead_letters").map((each) => [each.labels.name, each.value])).toEqual([
    ["orders", 1],
    ["orders-kn-sequence-0", 1],
    ["orders-kn-sequence-1", 0],
  ]);
});

test("a paused step shows its backlog and its reason, and a deleted flow leaves no series", async ({
  user,
  service,
}) => {
  const step = at(await service(replying));
  await user.apply(sequence("orders", [step, { name: "ship", ...step }]));
  await pause(user, "Sequence", "orders", "ship");
  await user.send("sequence/orders", ...ids(3));
  await poll(user, "backlog", { step: "0" }).toBe(0);

  const { value } = await scrape(user);
  for (const holder of [{ step: "ship" }, { kind: "Sequence" }]) {
    expect(value("backlog", holder)).toBe(3);
    expect(value("oldest_waiting_seconds", holder)).toBeGreaterThan(0);
    expect(value("delivering", { ...holder, reason: "Paused" })).toBe(0);
    expect(value("ready", holder)).toBe(1);
  }
  expect(value("delivering", { step: "0" })).toBe(1);
  expect(value("oldest_waiting_seconds", { step: "0" })).toBe(0);
  expect(value("accepted_events_total", { kind: "Sequence" })).toBe(3);

  await request("DELETE", `${user.resourceUrl("Sequence", "orders")}?force=true`);
  await expect.poll(async () => (await scrape(user)).own).toEqual([]);
});

test("each Subscription of a Channel has the age of its own oldest event", async ({
  user,
  service,
}) => {
  const stuckFrom = async (id: string) =>
    at(await service((call) => (call.id >= id ? 503 : call.id === "0" ? 400 : 202)));
  const patient = { delivery: { retry: 1, backoffDelay: "1h" } };
  await user.apply(
    channel("in"),
    subscription("replayed", "in", await stuckFrom("a"), patient),
    subscription("late", "in", await stuckFrom("b"), patient),
    subscription("idle", "in", at(await service())),
  );
  await user.send("channel/in", "0", "a");
  await poll(user, "dead_letters", { kind: "Channel" }).toBe(2);
  await poll(user, "backlog", { name: "late" }).toBe(0);
  // A replay for one Subscription now lies in front of the next event of the others.
  await pause(user, "Subscription", "replayed");
  await user.must(["dead", "replay", "subscription/replayed", "--all"]);
  await user.apply(subscription("born", "in", await stuckFrom("b"), patient));
  const sentAt = Date.now();
  await user.send("channel/in", "b");
  await poll(user, "backlog", { name: "idle" }).toBe(0);

  const { value } = await scrape(user);
  const sinceSent = (Date.now() - sentAt + 1) / 1_000;
  const age = (name: string) => value("oldest_waiting_seconds", { name });
  const backlogs = ["in", "replayed", "late", "born"].map((name) => value("backlog", { name }));
  expect(backlogs).toEqual([3, 3, 1, 1]);
  expect(age("in")).toBeGreaterThan(sinceSent);
  expect(age("replayed")).toBe(age("in"));
  expect(age("late")).toBeLessThanOrEqual(sinceSent);
  expect(age("born")).toBe(age("late"));
  expect(age("idle")).toBe(0);
});

test("ingress counts requests and events, and a name that names nothing is no label", async ({
  user,
  nats,
}) => {
  await user.apply(channel("in"));
  await sendMany(user, "channel/in", ids(5));
  await nats.request(user.subjectOf("channel/in"), "{}", withHeaders(eventHeaders("direct")));
  expect(await user.post("channel/in", {}, "no event")).toMatchObject({ status: 400 });
  expect(await user.post("channel/made-up", eventHeaders("e"))).toMatchObject({ status: 404 });

  const { value } = await scrape(user);
  expect(value("accepted_events_total", { name: "in" })).toBe(6);
  expect(value("ingress_requests_total", { name: "in", code: "202" })).toBe(1);
  expect(value("ingress_requests_total", { name: "in", code: "400" })).toBe(1);
  const text = await textAt(user.url);
  expect(text).toContain('millrace_ingress_requests_total{code="404"} 1\n');
  expect(text).not.toContain("made-up");
});

test("each service answers with no token, also while NATS is away, and says so", async ({
  defer,
}) => {
  const nats = await startNats(defer);
  const env = { MILLRACE_ADMIN_TOKEN: "secret" };
  const serve = (name: string) => startServer(defer, ["serve", name, "--nats", nats.url], { env });
  const [gateway, other] = await Promise.all([serve("gateway"), serve("subscription")]);
  const status = async (server) => {
    const { all, value } = await scrape(server);
    const runs = all("service_info").map(({ labels }) => labels.component);
    return [runs, value("nats_connected"), value("state_available")];
  };
  expect(await status(gateway)).toEqual([["gateway"], 1, 1]);
  expect(await status(other)).toEqual([["subscription"], 1, undefined]);

  await nats.stop();
  await expect.poll(() => status(gateway)).toEqual([["gateway"], 0, 0]);
  await expect.poll(() => status(other)).toEqual([["subscription"], 0, undefined]);
  await nats.start();
  await expect.poll(() => status(gateway)).toEqual([["gateway"], 1, 1]);
});

test("client commands do not load prom-client", async ({ user, defer }) => {
  const command = await commandWithout(defer, "prom-client");
  expect(await user.cli(["get"], { command })).toMatchObject({ code: 0 });
});

function promtool(args: string[], input = "") {
  const run = promisify(execFile)(join(PROMETHEUS!, "promtool"), args, { cwd: MONITORING });
  run.child.stdin!.on("error", () => {}).end(input);
  return run;
}

/** Runs the shipped configuration, with one quickly scraped target in place of compose's names. */
async function startPrometheus(defer: Defer, target: string) {
  const folder = await scratchFolder(defer);
  const config = parse(await readFile(join(MONITORING, "prometheus.yaml"), "utf8"));
  config.global = { scrape_interval: "1s", evaluation_interval: "1s" };
  config.rule_files = config.rule_files.map((file) => join(MONITORING, file));
  config.scrape_configs[0].dns_sd_configs = [];
  config.scrape_configs[0].static_configs = [{ targets: [new URL(target).host] }];
  await writeFile(join(folder, "prometheus.yml"), stringify(config));

  const address = `127.0.0.1:${await lastingPort()}`;
  const flags = [
    `--web.listen-address=${address}`,
    `--config.file=${join(folder, "prometheus.yml")}`,
    `--storage.tsdb.path=${join(folder, "data")}`,
    "--log.level=error",
  ];
  const child = spawn(join(PROMETHEUS!, "prometheus"), flags, {
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(child, "exit");
  defer(() => child.kill("SIGKILL") && exited);
  return async (path: string, query = {}) => {
    const response = await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(query)}`);
    const { data, error } = await response.json();
    if (error) throw new Error(`${JSON.stringify(query)}: ${error}`);
    return data;
  };
}

describe.skipIf(!PROMETHEUS)("with Prometheus, from MILLRACE_TEST_PROMETHEUS", () => {
  test("promtool passes the configuration and the tests of the alerts", async () => {
    const checked = await promtool(["check", "config", "prometheus.yaml"]);
    expect(checked.stdout).toContain("SUCCESS");
    const tested = await promtool(["test", "rules", "alerts.test.yaml"]);
    expect(tested.stdout).toContain("SUCCESS");
  });

  test("it scrapes all that the dashboard and the alerts ask for", async ({
    user,
    service,
    defer,
  }) => {
    const ask = await startPrometheus(defer, user.url);
    const valuesOf = async (query: string) =>
      (await ask("query", { query })).result.map(({ value }) => Number(value[1]));
    const delivery = { deadLetterSink: at(await service(() => 503)) };
    await user.apply(
      sequence("orders", [{ ...at(await service(() => 400)), delivery }]),
      sequence("later", [{ name: "pause", delay: "1h" }]),
      channel("in"),
      subscription("unresolved", "in", at(await service())),
    );
    await pause(user, "Channel", "in");
    await user.store(subscription("unresolved", "in", { ref: { name: "missing" } }));
    await user.send("sequence/orders", "e");
    await poll(user, "dead_letters_awaiting_sink").toBe(1);
    await poll(user, "sink_deliveries_total", { outcome: "retried" }).toBeGreaterThan(0);
    expect(await promtool(["check", "metrics"], await textAt(user.url))).toEqual({
      stdout: "",
      stderr: "",
    });

    const { panels } = JSON.parse(await readFile(join(MONITORING, "dashboard.json"), "utf8"));
    const queries: string[] = panels.flatMap(({ targets }) =>
      targets.map(({ expr }) =>
        expr.replaceAll("$namespace", user.namespace).replaceAll("$__rate_interval", "1m"),
      ),
    );
    for (const query of queries) await expect.poll(() => valuesOf(query)).not.toEqual([]);
    const total = queries[panels.findIndex(({ title }) => title === "Dead letters")];
    expect(await valuesOf(total)).toEqual([1]);

    const rules = (await ask("rules")).groups.flatMap((group) => group.rules);
    expect(new Set(rules.map(({ health }) => health))).toEqual(new Set(["ok"]));
    const expressions = [...queries, ...rules.map(({ query }) => query)].join(" ");
    const named = new Set(expressions.match(/\b(millrace|process)_\w+/g));
    expect(await ask("label/__name__/values")).toEqual(expect.arrayContaining([...named]));
  });
});
