import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@millrace/api";
import { expect, vi } from "vitest";
import { scratchFile } from "../harness/configured-nats.ts";
import {
  channel,
  eventHeaders,
  LIBRARY,
  millrace,
  ref,
  scratchFolder,
  startServer,
  startUp,
  subscription,
  test,
} from "../harness/index.ts";
import { refusedStart } from "../harness/refused-start.ts";
import { bearerOf, startWithTokens, tokenOf, tokensText } from "../harness/tokens.ts";

const UP = ["up", "--ephemeral", "--nats-port", "0"];
const IN = { kind: "Channel", namespace: "default", name: "in", where: [] } as const;
const WATCH = "/apis/messaging.knative.dev/v1/channels?watch=true";

const FLOW = [channel("in"), channel("out"), subscription("on", "in", ref("Channel", "out"))];

const flowFlags = async (defer) => [
  "-f",
  await scratchFile(defer, "flow.yaml", JSON.stringify(FLOW)),
];

const send = (url: string, headers: Record<string, string>) =>
  fetch(`${url}/channels/default/in`, {
    method: "POST",
    headers: { ...eventHeaders("e"), ...headers },
    body: "{}",
  });

test("a broken file stops the start, with its place and without the token", async ({ defer }) => {
  const text = "tokens:\n  - name: a\n    sha256: hunter2\n    role: read\n";
  const file = await scratchFile(defer, "tokens.yaml", text);
  const { code, stderr } = await refusedStart(defer, [...UP, "--tokens", file]);
  expect(code).toBe(1);
  expect(stderr).toContain(`${file}:3:5: tokens[0].sha256 must be the token's SHA-256`);
  expect(stderr).not.toContain("hunter2");
});

test("edits take effect, end the streams that they revoke, and are ignored if broken", async ({
  defer,
}) => {
  const read = { role: "read" };
  const entries = { kept: read, removed: read, narrowed: read, shop: { role: "publish" } };
  const mesh = await startWithTokens(defer, entries, await flowFlags(defer));
  const isBroken = async () =>
    /^millrace_tokens_file_broken\S* 1/m.test(await (await fetch(`${mesh.url}/metrics`)).text());
  const open = async (name: string) => {
    const tail = mesh.as(name).tail(IN)[Symbol.asyncIterator]();
    await tail.next();
    return { tail, watch: await fetch(mesh.url + WATCH, { headers: bearerOf(name) }) };
  };
  const [kept, removed, narrowed] = await Promise.all(["kept", "removed", "narrowed"].map(open));

  await mesh.replaceFile(tokensText({ kept: { role: "reed" } }));
  await expect
    .poll(() => mesh.process.stderr)
    .toMatch(/the old tokens stay in force: \S+tokens.yaml:2:\d+: tokens\[0\].role must be/);
  await rm(mesh.file);
  await expect.poll(() => mesh.process.stderr).toContain("tokens.yaml: no such file");
  expect(await isBroken()).toBe(true);
  expect(await mesh.as("removed").whoami()).toMatchObject({ name: "removed" });

  const made = await millrace(["token", "new", "--role", "publish", "--to", "default/channel/in"]);
  const [token] = /millrace_\w+/.exec(made.stdout);
  const [line] = /^ {2}- .*\n/m.exec(made.stdout);
  const edited = { kept: { role: "operate" }, narrowed: { ...read, namespaces: ["prod"] } };
  await mesh.replaceFile(tokensText(edited) + line);

  for (const [{ tail, watch }, code] of [
    [removed, 401],
    [narrowed, 403],
  ] as const) {
    await expect(tail.next()).rejects.toMatchObject({ code });
    const last = JSON.parse((await watch.text()).trim().split("\n").at(-1));
    expect(last).toMatchObject({ type: "ERROR", object: { code } });
  }
  expect(await isBroken()).toBe(false);
  await expect(mesh.as("removed").whoami()).rejects.toMatchObject({ code: 401 });
  expect((await send(mesh.url, bearerOf("shop"))).status).toBe(401);
  expect((await send(mesh.url, { authorization: `Bearer ${token}` })).status).toBe(202);
  expect(JSON.stringify(await kept.tail.next())).toContain("test.event");
  await Promise.all([kept.watch.body.cancel(), kept.tail.return()]);
  expect(mesh.process.stderr).not.toMatch(new RegExp(`${tokenOf("")}|${token}`));
});

test("two gateways share a token's keys and the audit trail, and both revoke it", async ({
  defer,
}) => {
  const entries = { ann: { role: "operate" }, shop: { role: "publish" } };
  const first = await startWithTokens(defer, entries, await flowFlags(defer));
  const second = await startServer(defer, [
    "serve",
    "gateway",
    "--nats",
    first.nats,
    "--tokens",
    first.file,
  ]);
  const urls = [first.url, second.url];
  const clients = urls.map((server) => new Client({ server, adminToken: tokenOf("ann") }));

  const runs = [];
  for (const url of urls) {
    const answer = await send(url, { ...bearerOf("shop"), "idempotency-key": "k" });
    runs.push(answer.headers.get("run-id"));
  }
  expect(runs).toEqual([expect.stringMatching(/-1$/), runs[0]]);

  await clients[0].setPaused({ ...IN, paused: true });
  await clients[1].setPaused({ ...IN, paused: false });
  for (const client of clients) {
    const { entries: trail } = await client.audit({});
    expect(trail.map(({ token, verb }) => `${token} ${verb}`)).toEqual([
      "ann resume",
      "ann pause",
      "startup apply",
    ]);
  }

  const tails = clients.map((client) => client.tail(IN)[Symbol.asyncIterator]());
  await Promise.all(tails.map((tail) => tail.next()));
  await first.replaceFile(tokensText({ shop: entries.shop }));
  for (const tail of tails) await expect(tail.next()).rejects.toMatchObject({ code: 401 });
});

test("the two variables keep their statuses and keys, alone and beside a file", async ({
  defer,
}) => {
  const env = {
    MILLRACE_ADMIN_TOKEN: tokenOf("admin"),
    MILLRACE_PUBLISH_TOKEN: tokenOf("publish"),
    MILLRACE_TOKEN: tokenOf("client"),
  };
  const args = ["--data", join(await scratchFolder(defer), "data"), ...(await flowFlags(defer))];
  const statusesAt = (url: string) =>
    Promise.all(
      ["admin", "publish", "client"].map(
        async (name) => (await fetch(`${url}/apis`, { headers: bearerOf(name) })).status,
      ),
    );
  const runOf = async (url: string, name: string) =>
    (await send(url, { ...bearerOf(name), "idempotency-key": "k" })).headers.get("run-id");

  const alone = await startUp(defer, args, { env });
  const run = await runOf(alone.url, "publish");
  expect(run).toMatch(/-1$/);
  expect(await runOf(alone.url, "admin")).toBe(run);
  expect(await statusesAt(alone.url)).toEqual([200, 401, 401]);
  await alone.process.stop();

  const beside = await startWithTokens(defer, { support: { role: "read" } }, args, { env });
  expect(await runOf(beside.url, "publish")).toBe(run);
  expect(await runOf(beside.url, "admin")).toBe(run);
  expect(await statusesAt(beside.url)).toEqual([200, 403, 401]);

  vi.stubEnv("MILLRACE_TOKEN", tokenOf("support"));
  defer(() => void vi.unstubAllEnvs());
  const { createClient } = await import(LIBRARY);
  const server = beside.url;
  expect(await createClient({ server }).list()).toHaveLength(FLOW.length);
  await expect(createClient({ server }).pause("channel/in")).rejects.toMatchObject({ status: 403 });
  await createClient({ server, token: tokenOf("admin") }).pause("channel/in");
});
