import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@millrace/api";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { create, request } from "../harness/control.ts";
import { sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  ids,
  millrace,
  scratchFolder,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { KUBECTL, kubectlWith } from "../harness/kubectl.ts";
import { bearerOf, startWithTokens, tokenOf, tokensText } from "../harness/tokens.ts";

/** The entries about the user's namespace, each as one line. */
async function trailOf(user: User) {
  const { entries } = await (await user.library()).audit();
  return entries
    .filter(({ target }) => target.startsWith(`${user.namespace}/`))
    .map(({ verb, target, filter, count }) =>
      [verb, target.replaceAll(`${user.namespace}/`, ""), filter, count]
        .filter((part) => part !== undefined)
        .join(" "),
    );
}

/** A client that hangs up at `stop`, as the command does at Ctrl-C. */
function stoppableClient({ url: server }: User) {
  const stopping = new AbortController();
  const send = (url, options) => fetch(url, { ...options, signal: stopping.signal });
  return { client: new Client({ server, send }), stop: () => stopping.abort() };
}

test("each changing verb makes one entry, with no event data, and a dry run makes none", async ({
  mesh,
  user,
  service,
}) => {
  const step = await service(({ id }) => ({ bad: 400, slow: 503 })[id.replace(/\d/g, "")] ?? 202);
  const delivery = { retry: 5, backoffDelay: "1h" };
  const manifests = [sequence("orders", [{ name: "ship", ...at(step), delivery }]), channel("c")];
  const client = await user.library();
  const flow = "sequence/orders";
  await client.apply({ objects: manifests }, { dryRun: true });
  await user.apply(...manifests);
  await user.apply(...manifests);
  await sendMany(user, flow, ids(250, "bad"));
  await user.drained(flow);
  await user.send(flow, "ann-private", "slow");
  await expect.poll(() => step.ids).toEqual(expect.arrayContaining(["ann-private", "slow"]));

  const slow = { where: { id: "slow" } };
  await expect
    .poll(async () => (await client.retry(flow, { ...slow, dryRun: true })).retried)
    .toBe(1);
  await client.pause(flow, { step: "ship" });
  await client.retry(flow, slow);
  await client.cancel(flow, slow);
  await client.resend(flow, { where: { id: "ann-private" } });
  const [{ id }] = await user.deadLetters();
  await user.must(["dead", "replay", "--id", id, "--data", '"ann-private"']);
  await client.undo({ target: flow, limit: 1 });
  await client.purge({ target: flow, all: true, dryRun: true });
  await client.purge({ target: flow, code: 400, limit: 9 });
  await client.replay({ target: flow, code: 400 });
  await client.erase({ where: { "data.id": "ann-private" } });
  await client.resume(flow);
  await expect(client.pause("sequence/missing")).rejects.toThrow(/missing/);
  await client.delete("channel/c");

  expect(await trailOf(user)).toEqual([
    "apply channel/c, sequence/orders 2",
    "pause sequence/orders --step ship 1",
    "retry sequence/orders --where id=… 1",
    "cancel sequence/orders --where id=… 1",
    "resend sequence/orders --where id=… 1",
    `replay sequence/orders --id ${id} --data … 1`,
    "undo sequence/orders --limit 1 0",
    "purge sequence/orders --code 400 --limit 9 9",
    "replay sequence/orders --code 400 240",
    "erase * --where data.id=… 1",
    "resume sequence/orders 1",
    "delete channel/c 1",
  ]);
  const printed = await user.must(["audit", "--since", "1h", "-o", "json"]);
  expect(JSON.parse(printed).at(-1)).toEqual({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    token: "anonymous",
    verb: "delete",
    target: `${user.namespace}/channel/c`,
    count: 1,
    allowed: true,
  });
  expect(mesh.process.stderr.match(/audit: anonymous erase /g)).toHaveLength(1);
  expect(mesh.process.stderr.match(/begun: anonymous purge /g)).toHaveLength(1);
  expect(printed + mesh.process.stderr).not.toContain("ann-private");
});

test("a resend that is stopped and resumed counts each event once", async ({
  mesh,
  user,
  service,
}) => {
  const sink = await service();
  await user.apply(channel("c"), subscription("s", "c", at(sink)));
  await sendMany(user, "channel/c", ids(20));
  await user.drained("channel/c");

  const { client, stop } = stoppableClient(user);
  const target = { kind: "Subscription", namespace: user.namespace, name: "s" } as const;
  const command = { ...target, since: new Date(0).toISOString() };
  let resume = "";
  const first = client.resend({ ...command, rate: 2 }, ({ token }) => (resume = token));
  await expect.poll(() => sink.ids.length).toBeGreaterThan(20);
  await expect
    .poll(() => mesh.process.stderr)
    .toContain(`begun: anonymous resend ${user.namespace}/subscription/s --since`);
  stop();
  await expect(first).rejects.toThrow(/cut short/);

  const api = new Client({ server: user.url });
  const newest = async () => (await api.audit({ limit: 1 })).entries[0];
  await expect.poll(newest).toMatchObject({ verb: "resend", interrupted: true });
  const { count } = await newest();
  await api.resend({ ...command, resume });
  expect(await newest()).toMatchObject({
    count: 20 - count,
    filter: expect.stringContaining(`--resume ${resume}`),
  });
});

test("a cancel that is stopped counts the events that it has cancelled", async ({
  user,
  service,
}) => {
  await user.apply(channel("c"), subscription("s", "c", at(await service())));
  await (await user.library()).pause("subscription/s");
  await sendMany(user, "channel/c", ids(2_000));

  const { client, stop } = stoppableClient(user);
  const api = new Client({ server: user.url });
  const target = { kind: "Subscription", namespace: user.namespace, name: "s" } as const;
  const letters = async () => (await api.summary(target)).deadLetters;
  const cancelling = client.cancel({ ...target, where: [{ field: "type", value: "test.event" }] });
  await expect.poll(letters, { interval: 2 }).toBeGreaterThan(0);
  stop();
  await expect(cancelling).rejects.toThrow(/cut short/);

  const newest = async () => (await api.audit({ limit: 1 })).entries[0];
  await expect.poll(newest).toMatchObject({ verb: "cancel", interrupted: true });
  expect(await newest()).toMatchObject({ count: await letters() });
});

test("cancel and retry count each scheduled event once", async ({ user, service }) => {
  const flow = "sequence/later";
  await user.apply(sequence("later", [{ name: "wait", delay: "1h" }, at(await service())]));
  await user.send(flow, "a", "b", "c");
  const api = new Client({ server: user.url });
  const name = { kind: "Sequence", namespace: user.namespace, name: "later" } as const;
  await expect.poll(() => api.summary(name)).toMatchObject({ scheduled: 3 });

  const client = await user.library();
  // While the flow is paused, the gateway itself makes the cancelled event's dead letter.
  await client.pause(flow);
  await client.cancel(flow, { where: { id: "a" } });
  await client.retry(flow);
  expect((await trailOf(user)).slice(-2)).toEqual([
    "cancel sequence/later --where id=… 1",
    "retry sequence/later 2",
  ]);
});

test("a dryRun that its route ignores does not hide a change", async ({ user }) => {
  await create(user, channel("c"));
  const name = { kind: "Channel", namespace: user.namespace, name: "c" };
  const body = { ...name, paused: true, dryRun: true };
  await request("POST", `${user.url}/millrace/v1/pause?dryRun=All`, body);
  expect((await trailOf(user)).slice(-2)).toEqual(["apply channel/c 1", "pause channel/c 1"]);
});

test("a backup and a resume of the whole mesh make one entry each", async ({ mesh }) => {
  const since = new Date().toISOString();
  const api = new Client({ server: mesh.url });
  await api.backUp(async () => {});
  await api.resumeAll();
  expect((await api.audit({ since })).entries).toMatchObject([
    { verb: "resume", target: "*", count: 0 },
    { verb: "backup", target: "*", allowed: true },
  ]);
});

test("the route pages back in time, and passes over what is no entry", async ({ user, nats }) => {
  const since = new Date().toISOString();
  await create(user, channel("a"));
  await nats.request("millrace.audit.changes", "not JSON");
  await create(user, channel("b"));

  const ask = (query: string) => request("GET", `${user.url}/millrace/v1/audit?${query}`);
  const first = (await ask(`since=${since}&limit=1`)).body;
  const second = (await ask(`since=${since}&limit=1&before=${first.next}`)).body;
  expect(first.entries).toMatchObject([{ target: `${user.namespace}/channel/b` }]);
  expect(second).toEqual({
    entries: [expect.objectContaining({ target: `${user.namespace}/channel/a` })],
  });
  expect(await ask("since=today")).toMatchObject({
    status: 400,
    body: { message: expect.stringMatching(/^since/) },
  });

  const { config } = (await nats.request("$JS.API.STREAM.INFO.millrace_audit")).json<{ config }>();
  expect(config).toMatchObject({ max_age: 90 * 86_400 * 1e9, max_msgs: -1, max_bytes: -1 });
});

test.runIf(KUBECTL)("each of kubectl's writes makes one entry", async ({ defer, user }) => {
  const kubectl = await kubectlWith(defer, await user.must(["kubeconfig"]));
  const inNamespace = ["-n", user.namespace];
  const stdin = JSON.stringify(channel("k"));
  await kubectl.must(["apply", "-f", "-", "--dry-run=server", ...inNamespace], { stdin });
  await kubectl.must(["apply", "-f", "-", ...inNamespace], { stdin });
  await kubectl.must(["label", "channel", "k", "team=a", ...inNamespace]);
  await kubectl.must(["delete", "channel", "k", ...inNamespace]);
  expect((await trailOf(user)).filter((line) => line.includes("channel/k"))).toEqual([
    "apply channel/k 1",
    "apply channel/k 1",
    "delete channel/k 1",
  ]);
});

test("entries name their token, keep to namespaces, and outlast a flood of refusals", async ({
  defer,
}) => {
  const tokens = {
    deploy: { role: "admin" },
    ann: { role: "operate", namespaces: ["prod"] },
    support: { role: "read" },
  };
  const args = ["--data", await scratchFolder(defer)];
  const mesh = await startWithTokens(defer, tokens, args);
  const manifests = ["prod", "staging"].map((namespace) => ({
    ...channel("c"),
    metadata: { name: "c", namespace },
  }));
  const prod = { kind: "Channel", namespace: "prod", name: "c" } as const;
  const [ann, support] = [mesh.as("ann"), mesh.as("support")];
  const refused = (asking: Promise<unknown>) => expect(asking).rejects.toMatchObject({ code: 403 });
  await mesh.as("deploy").apply({ manifests, dryRun: false });
  await ann.setPaused({ ...prod, paused: true });
  await refused(ann.setPaused({ ...prod, namespace: "staging", paused: false }));
  await refused(ann.audit({ namespace: "staging" }));
  await refused(support.delete(prod));
  await refused(support.erase({ namespace: "prod", where: [{ field: "id", value: "private" }] }));

  expect((await ann.audit({})).entries).toMatchObject([
    { token: "support", verb: "erase", target: "prod/*", filter: "--where id=…", allowed: false },
    { token: "support", verb: "delete", target: "prod/channel/c", count: 0, allowed: false },
    { token: "ann", verb: "pause", target: "prod/channel/c", count: 1, allowed: true },
    { token: "deploy", verb: "apply", target: "prod/channel/c", count: 1, allowed: true },
  ]);
  expect((await support.audit({ namespace: "staging" })).entries).toMatchObject([
    { token: "ann", verb: "resume", target: "staging/channel/c", allowed: false },
    { token: "deploy", verb: "apply", target: "staging/channel/c" },
  ]);

  const url = `${mesh.url}/millrace/v1/dead-letters/purge`;
  for (const name of ids(300)) {
    const body = JSON.stringify({ ...prod, name });
    const answer = await fetch(url, { method: "POST", headers: bearerOf("support"), body });
    expect([answer.status, await answer.text()]).toEqual([403, expect.any(String)]);
  }
  await mesh.process.stop();
  expect(mesh.process.stderr.match(/audit: support purge/g)).toHaveLength(6);

  const { entries } = await (await startWithTokens(defer, tokens, args)).as("support").audit({});
  expect(entries).toHaveLength(12);
  expect(entries[0]).toMatchObject({ verb: "purge", target: "*", requests: 295 });
  expect(entries.at(-1)).toMatchObject({ token: "deploy", count: 2 });
  expect(JSON.stringify(entries) + mesh.process.stderr).not.toContain(tokenOf(""));
});

test("a token's old refusals are removed, and the changes before them stay", async ({ defer }) => {
  const tokens = { deploy: { role: "admin" }, support: { role: "read" } };
  const { url } = await startConfiguredNats(defer, "");
  const file = join(await scratchFolder(defer), "tokens.yaml");
  await writeFile(file, tokensText(tokens));
  const mesh = await startServer(defer, ["up", "--nats", url, "--tokens", file]);
  const as = (name: string) => new Client({ server: mesh.url, adminToken: tokenOf(name) });
  await as("deploy").purgeDeadLetters({});
  await expect(as("support").purgeDeadLetters({})).rejects.toMatchObject({ code: 403 });

  const nats = await connect({ servers: url });
  defer(() => nats.close());
  const { streams } = await jetstreamManager(nats);
  const counts = async () =>
    (await streams.info("millrace_audit", { subjects_filter: ">" })).state.subjects;
  // These stand for the entries of earlier days.
  const { subject, data } = await streams.getMessage("millrace_audit", { seq: 2 });
  for (let copy = 0; copy < 1_200; copy++) nats.publish(subject, data);
  await expect.poll(counts).toMatchObject({ [subject]: 1_201 });
  expect((await as("support").audit({})).entries).toHaveLength(1_000);
  const all = await millrace(["audit", "-o", "json", "--server", mesh.url], {
    env: { MILLRACE_TOKEN: tokenOf("support") },
  });
  expect(JSON.parse(all.stdout)).toHaveLength(1_202);

  await mesh.process.stop();
  expect(await counts()).toEqual({ "millrace.audit.changes": 1, [subject]: 1_000 });
});

test("an entry is logged at once, and stored when NATS is back", async ({ defer }) => {
  const nats = await startNats(defer);
  const mesh = await startServer(defer, ["up", "--nats", nats.url]);
  const client = await new User(mesh.url).library();
  await nats.stop();
  await expect(client.erase({ where: { id: "a" } })).rejects.toThrow(/NATS/);
  await expect.poll(() => mesh.process.stderr).toContain("audit: anonymous erase default/*");

  await nats.start();
  await expect
    .poll(() => client.audit())
    .toMatchObject({ entries: [{ verb: "erase", interrupted: true }] });
});

test("the trail's stream makes way for a channel, and the log still has every entry", async ({
  defer,
}) => {
  const account = "accounts { A { jetstream { max_streams: 6 }, users: [{ user: a }] } }";
  const nats = await startConfiguredNats(defer, `${account}, no_auth_user: a`);
  const mesh = await startServer(defer, ["up", "--nats", nats.url]);
  const user = new User(mesh.url);
  await user.apply(channel("c"));
  await (await user.library()).pause("channel/c");

  const off = "storing the audit trail is off";
  expect(await user.cli(["audit"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(off),
  });
  expect(mesh.process.stderr).toContain(off);
  expect(mesh.process.stderr).toContain("audit: anonymous pause default/channel/c: done");
});
