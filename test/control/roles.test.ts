import { ROUTES } from "@millrace/api";
import { test as base, expect } from "vitest";
import {
  at,
  channel,
  deferring,
  echo,
  eventHeaders,
  millrace,
  ref,
  Service,
  sequence,
  subscription,
  webhookSource,
} from "../harness/index.ts";
import { bearerOf, startWithTokens, tokenOf } from "../harness/tokens.ts";

const ENTRIES = {
  publish: { role: "publish" },
  read: { role: "read" },
  operate: { role: "operate" },
  admin: { role: "admin" },
  support: { role: "read", namespaces: ["prod"] },
  oncall: { role: "operate", namespaces: ["prod"] },
  webshop: { role: "publish", to: ["prod/channel/in", "prod/webhooksource/open"] },
  producer: { role: "publish", namespaces: ["prod"] },
};
/** Written out, so that the test does not take the server's word for it. */
const ROLES_WITH = {
  nothing: ["publish", "read", "operate", "admin"],
  token: ["publish", "read", "operate", "admin"],
  read: ["read", "operate", "admin"],
  operate: ["operate", "admin"],
  admin: ["admin"],
};
const CHANNELS = "/apis/messaging.knative.dev/v1/channels";
const ORDERS = { kind: "Sequence", namespace: "prod", name: "orders" } as const;
const SLIPS = { kind: "Subscription", namespace: "payroll", name: "slips" } as const;

const within = (namespace: string, manifests) =>
  manifests.map((each) => ({ ...each, metadata: { ...each.metadata, namespace } }));
const refTo = (namespace: string, kind, name: string) => ({
  ref: { ...ref(kind, name).ref, namespace },
});

/**
 * One run goes from `prod` to `payroll` and back, and leaves a dead letter in each. A second run
 * stays in `payroll`. Only what is in `payroll` has the word "salary".
 */
async function startTeam(defer) {
  const mesh = await startWithTokens(defer, ENTRIES, ["--log-level", "debug"]);
  const retyping = (type: string) =>
    Service.start(defer, (call) => echo(call, { "ce-type": type }));
  const failing = at(await Service.start(defer, () => 400));
  const manifests = [
    ...within("prod", [
      sequence("orders", [at(await retyping("salary"))], {
        reply: refTo("payroll", "Channel", "pay"),
      }),
      channel("back"),
      subscription("mail", "back", failing),
      channel("in"),
      webhookSource("open", ref("Channel", "in")),
      webhookSource("signed", ref("Channel", "in"), { provider: "github", secret: "absent" }),
    ]),
    ...within("payroll", [
      channel("pay"),
      channel("salary"),
      subscription("slips", "pay", failing),
      subscription("salary", "salary", failing),
      subscription("return", "pay", at(await retyping("paid")), {
        reply: refTo("prod", "Channel", "back"),
      }),
      webhookSource("open", ref("Channel", "salary")),
    ]),
  ];
  const admin = mesh.as("admin");
  const names = await admin.apply({ manifests });
  const needed = names.filter(({ name }) => name !== "signed");
  await expect.poll(() => admin.pending(needed, 1_000)).toEqual([]);

  const send = (name: string | undefined, path: string, headers = {}) =>
    fetch(mesh.url + path, {
      method: "POST",
      headers: { ...eventHeaders("e"), ...(name && bearerOf(name)), ...headers },
      body: "{}",
    });
  const runOf = async (path: string) => (await send("admin", path)).headers.get("run-id") as string;
  const crossing = await runOf("/sequences/prod/orders");
  const foreign = await runOf("/channels/payroll/salary");
  await expect.poll(async () => (await lettersOf(admin)).length).toBe(3);
  return { ...mesh, send, crossing, foreign };
}

const test = base.extend<{ team: Awaited<ReturnType<typeof startTeam>> }>({
  team: [
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    ({}, use) => deferring(async (defer) => use(await startTeam(defer))),
    { scope: "file" },
  ],
});

async function lettersOf(client, selection = {}) {
  const letters = [];
  await client.listDeadLetters(selection, (letter) => letters.push(letter));
  return letters;
}

async function runsOf(client, query = {}) {
  const runs = [];
  await client.listRuns({ limit: 50, ...query }, (run) => runs.push(run));
  return runs;
}

/** The gateway logs each route that it registers, so a new route cannot escape these tests. */
function routesOf({ process }) {
  const lines = process.stderr.split("\n").filter((line) => line.includes('"route":'));
  const routes = lines.map((line) => JSON.parse(line).route);
  expect(routes.map(({ url }) => url)).toEqual(expect.arrayContaining(Object.values(ROUTES)));
  return routes;
}

async function statusAt({ url }, route, headers, namespace: string, body: string) {
  const params = { namespace, group: "messaging.knative.dev", version: "v1", plural: "channels" };
  const path = route.url.replaceAll(/:(\w+)/g, (_match, key) => params[key] ?? "absent");
  const { method } = route;
  const hasBody = method !== "GET" && method !== "HEAD";
  const answer = await fetch(url + path, { method, headers, body: hasBody ? body : undefined });
  await answer.body?.cancel();
  return answer.status;
}

const verdictOf = (status: number) => (status === 401 || status === 403 ? status : "let in");

test("every route lets in the roles that have its right, and nobody else", async ({ team }) => {
  for (const route of routesOf(team)) {
    const seen = {};
    const wanted = {};
    for (const name of [undefined, "stranger", "publish", "read", "operate", "admin"]) {
      const isKnown = name !== undefined && name !== "stranger";
      const mayPass = route.needs === "nothing" || ROLES_WITH[route.needs].includes(name);
      const refusal = isKnown ? 403 : 401;
      wanted[String(name)] = mayPass ? "let in" : refusal;
      // The body is not JSON, so a request that is let in changes nothing.
      const status = await statusAt(team, route, name ? bearerOf(name) : {}, "prod", "{");
      seen[String(name)] = verdictOf(status);
    }
    expect({ route, ...seen }).toEqual({ route, ...wanted });
  }
});

test("only health and the console's files are open, and no reader changes anything", ({ team }) => {
  const routes = routesOf(team);
  const needing = (right: string) => routes.filter(({ needs }) => needs === right);
  for (const { url } of needing("nothing")) {
    expect(url).toMatch(/^\/(healthz|readyz|metrics|[\w.-]+\.(js|css|svg)|)$/);
  }
  expect(new Set(needing("token").map(({ url }) => url))).toEqual(new Set([ROUTES.whoami]));
  expect(needing("read").filter(({ verb }) => verb)).toEqual([]);
  for (const { verb } of needing("operate")) {
    expect(verb).toMatch(/^(pause|resume|retry|cancel|replay|undo|resend)$/);
  }
  const writes = routes.filter(
    ({ method, url }) => url.startsWith("/api") && !/GET|HEAD/.test(method),
  );
  expect(new Set(writes.map(({ needs }) => needs))).toEqual(new Set(["admin"]));
});

test("every route refuses a token that names another namespace", async ({ team }) => {
  const letter = { id: "1", eventId: "e", source: "test", subscription: SLIPS };
  const bodies = { [ROUTES.pending]: { names: [SLIPS], waitMs: 0 }, [ROUTES.letterNews]: letter };
  const naming = routesOf(team).filter(
    ({ method, url }) => url.includes(":namespace") || method === "POST",
  );
  for (const route of naming) {
    const body = JSON.stringify(bodies[route.url] ?? SLIPS);
    const status = await statusAt(team, route, bearerOf("oncall"), "payroll", body);
    expect({ route, status }).toEqual({ route, status: 403 });
  }
});

test("a route that names no namespace shows nothing of another one", async ({ team }) => {
  const bodies = { [ROUTES.runs]: { limit: 50 }, [ROUTES.timeline]: { run: team.crossing } };
  const reading = routesOf(team).filter(
    ({ method, url, needs }) => needs === "read" && method !== "HEAD" && !url.includes(":"),
  );
  const telling = { admin: [], support: [] };
  for (const { method, url } of [...reading, { method: "GET", url: CHANNELS }]) {
    const body = method === "POST" ? JSON.stringify(bodies[url] ?? {}) : undefined;
    for (const [name, urls] of Object.entries(telling)) {
      const answer = await fetch(team.url + url, { method, headers: bearerOf(name), body });
      // A resource in `prod` may show where its own manifest sends events.
      const text = (await answer.text()).replaceAll(
        /\{[^{}]*"name":"pay"[^{}]*\}|payroll\/pay\b/g,
        "",
      );
      if (/payroll|salary|slips/.test(text)) urls.push(url);
    }
  }
  expect(telling.support).toEqual([]);
  expect(telling.admin).toEqual(
    expect.arrayContaining([
      ROUTES.summaries,
      ROUTES.listLetters,
      ROUTES.runs,
      ROUTES.timeline,
      ROUTES.overview,
      ROUTES.letterGroups,
      CHANNELS,
      "/api/v1/namespaces",
    ]),
  );
});

test("a run that crosses namespaces shows only the token's part of it", async ({ team }) => {
  const [support, admin] = [team.as("support"), team.as("admin")];
  const whole = await admin.timeline(team.crossing);
  const part = await support.timeline(team.crossing);
  expect(whole.deliveries.filter(({ namespace }) => namespace === "payroll")).toHaveLength(2);
  expect(part.deliveries).toEqual(whole.deliveries.filter(({ namespace }) => namespace === "prod"));
  expect(part.deliveries.map(({ state }) => state)).toEqual(["delivered", "dead"]);
  await expect(support.timeline(team.foreign)).rejects.toThrow(`there is no run ${team.foreign};`);

  const ofType = (value: string) => ({ where: [{ field: "type", value }] });
  for (const query of [{}, { state: "dead" }, ofType("paid"), ofType("test.event")]) {
    expect(await runsOf(support, query)).toMatchObject([{ run: team.crossing, entry: ORDERS }]);
  }
  expect(await runsOf(admin, ofType("salary"))).toHaveLength(1);
  expect(await runsOf(support, ofType("salary"))).toEqual([]);
});

test("a missing resource is not said to exist in another namespace", async ({ team }) => {
  const name = { ...SLIPS, namespace: "prod" };
  const askers = [
    (client) => client.describe(name),
    (client) => client.retry({ ...name, where: [] }),
    (client) => client.tail({ ...name, where: [] }).next(),
  ];
  for (const ask of askers) {
    await expect(ask(team.as("operate"))).rejects.toThrow(/it exists in namespace payroll$/);
    await expect(ask(team.as("oncall"))).rejects.toThrow(/does not exist in namespace prod$/);
  }
});

test("a watch of every namespace reports only the token's", async ({ team }) => {
  const answer = await fetch(`${team.url}${CHANNELS}?watch=true`, { headers: bearerOf("support") });
  for (const namespace of ["payroll", "prod"]) {
    await team.as("admin").apply({ manifests: within(namespace, [channel("late")]) });
  }
  let text = "";
  for await (const chunk of answer.body.pipeThrough(new TextDecoderStream())) {
    text += chunk;
    if (text.includes('"late"')) break;
  }
  expect(text).toContain("/channels/prod/late");
  expect(text).not.toContain("payroll");
});

test("a verb for all namespaces, or for a letter's id, acts only in the token's", async ({
  team,
}) => {
  const [oncall, admin] = [team.as("oncall"), team.as("admin")];
  const foreign = await lettersOf(admin, { namespace: "payroll" });
  const ids = foreign.map(({ id }) => id);
  expect(await lettersOf(oncall, { ids })).toEqual([]);
  expect(await oncall.replayDeadLetters({ ids })).toMatchObject({ done: 0, left: [] });
  expect(await oncall.undoDeadLetters({ ids })).toMatchObject({ done: 0, left: [] });
  expect(await oncall.replayDeadLetters({})).toMatchObject({ done: 1 });
  expect(await lettersOf(admin, { namespace: "payroll" })).toEqual(foreign);

  const run = team.foreign;
  expect(await oncall.resend({ ...ORDERS, run })).toMatchObject({ done: 0 });
  expect(await oncall.cancel({ ...ORDERS, run, where: [] })).toMatchObject({ done: 0 });
  expect(await oncall.setPaused({ ...ORDERS, paused: false })).toMatchObject({ changed: false });
});

test("sending needs the right to publish, at that address", async ({ team }) => {
  const paths = ["/channels/prod/in", "/webhooks/prod/open"];
  const elsewhere = ["/channels/payroll/absent", "/webhooks/payroll/open"];
  const statuses = async (name: string | undefined, to: string[]) =>
    Promise.all(to.map(async (path) => (await team.send(name, path)).status));

  for (const name of [undefined, "stranger"])
    expect(await statuses(name, paths)).toEqual([401, 401]);
  for (const name of ["read", "operate"]) expect(await statuses(name, paths)).toEqual([403, 403]);
  for (const name of ["publish", "admin", "webshop", "producer"]) {
    expect(await statuses(name, paths)).toEqual([202, 200]);
  }
  for (const name of ["webshop", "producer"]) {
    expect(await statuses(name, elsewhere)).toEqual([403, 403]);
  }
  expect(await statuses("webshop", ["/channels/prod/back"])).toEqual([403]);

  const inUrl = ["webshop", "admin"].map((name) => `${paths[0]}?access_token=${tokenOf(name)}`);
  expect(await statuses(undefined, inUrl)).toEqual([202, 401]);
  // With no token, this one gets as far as its own secret.
  const signed = await team.send(undefined, "/webhooks/prod/signed", {
    "x-hub-signature-256": "sha256=00",
  });
  expect(await signed.text()).toContain("cannot read the source's secret");
});

test("each token has its own Idempotency-Keys", async ({ team }) => {
  const runs = [];
  for (const name of ["webshop", "publish", "webshop", "publish"]) {
    const answer = await team.send(name, "/channels/prod/in", { "idempotency-key": "order-1" });
    runs.push(answer.headers.get("run-id"));
  }
  expect(runs[0]).not.toBe(runs[1]);
  expect(runs.slice(2)).toEqual(runs.slice(0, 2));
});

test("the command sends MILLRACE_TOKEN, and -A means the token's namespaces", async ({ team }) => {
  const env = { MILLRACE_TOKEN: tokenOf("support"), MILLRACE_ADMIN_TOKEN: tokenOf("admin") };
  const cli = (...args: string[]) => millrace([...args, "--server", team.url], { env });
  const [all, own] = await Promise.all([cli("get", "-A"), cli("get")]);
  expect(all.stdout).toContain("orders");
  expect(all.stdout).not.toContain("payroll");
  expect(own).toMatchObject({
    code: 1,
    stderr:
      "error: the token support is limited to the namespace prod, and this request is for another; name one, as with -n prod\n",
  });
  expect(await team.as("oncall").whoami()).toEqual({
    name: "oncall",
    ...ENTRIES.oncall,
    rights: ["read", "operate"],
  });
});

test("no token reaches the log, even at the level debug", ({ team }) => {
  expect(team.process.stderr).toContain("needs read");
  expect(team.process.stderr + team.process.stdout).not.toContain(tokenOf(""));
});
