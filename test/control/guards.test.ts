import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { ROUTES } from "../../packages/api/src/routes.ts";
import { makeCertificates } from "../harness/certificates.ts";
import { scratchFile } from "../harness/configured-nats.ts";
import {
  at,
  channel,
  eventHeaders,
  startNats,
  startServer,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { refusedStart } from "../harness/refused-start.ts";

const ADMIN = "admin-7f3a9c";
const PUBLISH = "publish-51be02";
const TOKENS = { MILLRACE_ADMIN_TOKEN: ADMIN, MILLRACE_PUBLISH_TOKEN: PUBLISH };
const UP = ["up", "--ephemeral", "--nats-port", "0"];
const CHANNELS = "/apis/messaging.knative.dev/v1/namespaces/default/channels";
const INGRESS = "/channels/default/in";
const CONTROL = [
  ["GET", CHANNELS],
  ["GET", `${CHANNELS}?watch=true`],
  ["POST", CHANNELS],
  ...["GET", "PUT", "PATCH", "DELETE"].map((method) => [method, `${CHANNELS}/in`]),
  ...Object.values(ROUTES).map((path) => [
    path === ROUTES.whoami || path === ROUTES.audit ? "GET" : "POST",
    path,
  ]),
];

const bearer = (token) => ({ authorization: `Bearer ${token}` });

/** Unlike `fetch`, this can set Host and trust an authority. */
async function ask(url, options = {}) {
  const send = url.startsWith("https:") ? httpsRequest : httpRequest;
  const [response] = await once(send(url, { agent: false, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

const statusOf = async (url, headers = {}) => (await ask(url, { headers })).status;

const publish = (url, id, headers = {}, more = {}) =>
  ask(url + INGRESS, { method: "POST", headers: { ...eventHeaders(id), ...headers }, ...more });

/** The statuses with which the control routes answer, each named once. */
async function controlStatuses(url, headers = {}) {
  const answers = CONTROL.map(([method, path]) => ask(url + path, { method, headers }));
  return [...new Set((await Promise.all(answers)).map(({ status }) => status))];
}

/** `-f` with `channel/in`, which `receiver` subscribes to. */
async function files(defer, receiver) {
  const manifests = [channel("in"), subscription("out", "in", at(receiver))];
  return ["-f", await scratchFile(defer, "flow.yaml", JSON.stringify(manifests))];
}

test.for([
  ["no token", {}],
  ["a blank token", { MILLRACE_ADMIN_TOKEN: " " }],
  ["only a publish token", { MILLRACE_PUBLISH_TOKEN: PUBLISH }],
  ["anonymous access turned off", { MILLRACE_ALLOW_ANONYMOUS: "false" }],
] as const)("beyond loopback, it does not start with %s", async ([, env], { defer }) => {
  const { code, stderr } = await refusedStart(defer, [...UP, "--host", "0.0.0.0"], { env });

  expect(code).toBe(2);
  expect(stderr).toContain("set MILLRACE_ADMIN_TOKEN, or pass --allow-anonymous");
});

test("of the four services, only the gateway needs a token", async ({ defer }) => {
  const { url } = await startNats(defer);
  const open = ["--nats", url, "--host", "0.0.0.0"];

  const refused = await refusedStart(defer, ["serve", "gateway", ...open]);
  await startServer(defer, ["serve", "gateway", ...open], { env: TOKENS });
  const other = await startServer(defer, ["serve", "channel", ...open]);

  expect(refused).toEqual({ code: 2, stderr: expect.stringContaining("MILLRACE_ADMIN_TOKEN") });
  expect(await statusOf(`${other.url}/readyz`)).toBe(200);
  expect(await controlStatuses(other.url)).toEqual([404]);
});

test("--allow-anonymous opens both ports, and Host is still checked", async ({ defer }) => {
  const refused = await refusedStart(defer, [...UP, "--nats-host", "0.0.0.0"], { env: TOKENS });
  const open = ["--host", "0.0.0.0", "--nats-host", "0.0.0.0", "--allow-anonymous"];
  const { url } = await startUp(defer, open);

  expect(refused.code).toBe(2);
  expect(refused.stderr).toContain("--nats-host beyond loopback needs --allow-anonymous");
  expect(await statusOf(url + CHANNELS)).toBe(200);
  expect(await statusOf(url + CHANNELS, { host: "mesh.example" })).toBe(403);
});

test("the admin token guards every control route, and not health or ingress", async ({
  defer,
  service,
}) => {
  const env = { MILLRACE_ADMIN_TOKEN: ADMIN };
  const args = ["--host", "0.0.0.0", ...(await files(defer, await service()))];
  const { url } = await startUp(defer, args, { env });

  for (const headers of [{}, bearer("wrong"), bearer(`${ADMIN}0`), { authorization: ADMIN }]) {
    expect(await controlStatuses(url, headers)).toEqual([401]);
  }
  const refusal = await ask(url + CHANNELS);
  expect(refusal.headers["www-authenticate"]).toBe("Bearer");
  expect(JSON.parse(refusal.text)).toMatchObject({ kind: "Status", reason: "Unauthorized" });
  expect(await statusOf(url + CHANNELS, { ...bearer(ADMIN), host: "mesh.example" })).toBe(200);
  expect([await statusOf(`${url}/healthz`), await statusOf(`${url}/readyz`)]).toEqual([200, 200]);
  expect((await publish(url, "a")).status).toBe(202);

  const user = new User(url);
  expect(await user.must(["get", "channels"], { env })).toMatch(/\bin\b/);
  for (const token of ["", "wrong"]) {
    const { code, stderr } = await user.cli(["get"], { env: { MILLRACE_ADMIN_TOKEN: token } });
    expect(code).toBe(1);
    expect(stderr).toMatch(/^error: .*MILLRACE_ADMIN_TOKEN\n$/);
  }
});

test("the publish token guards ingress, and opens nothing else", async ({ defer, service }) => {
  const receiver = await service();
  const args = ["--log-level", "debug", "--log-deliveries", ...(await files(defer, receiver))];
  const { url, process } = await startUp(defer, args, { env: TOKENS });
  const user = new User(url);
  const send = ["send", "channel/in", "--type", "test.event", "--attr", "id=command"];

  expect((await publish(url, "none")).status).toBe(401);
  expect((await publish(url, "wrong", bearer("wrong"))).status).toBe(401);
  expect((await ask(`${url}/channels/default/absent`, { method: "POST" })).status).toBe(401);
  expect((await publish(url, "publish", bearer(PUBLISH))).status).toBe(202);
  expect((await publish(url, "admin", bearer(ADMIN))).status).toBe(202);
  expect(await controlStatuses(url, bearer(PUBLISH))).toEqual([401]);
  expect(await user.cli(send)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("MILLRACE_PUBLISH_TOKEN"),
  });
  await user.must(send, { env: { MILLRACE_PUBLISH_TOKEN: PUBLISH } });
  await user.must(["wait", "channel/in", "--for", "drained"], { env: TOKENS });
  await process.stop();

  expect(receiver.ids.toSorted()).toEqual(["admin", "command", "publish"]);
  const seen = JSON.stringify(receiver.calls) + process.stdout + process.stderr;
  expect(seen).not.toContain(ADMIN);
  expect(seen).not.toContain(PUBLISH);
});

test("with no token, Host and Origin must be loopback or --public-url", async ({
  defer,
  service,
}) => {
  const args = ["--public-url", "https://mesh.example", ...(await files(defer, await service()))];
  const { url } = await startUp(defer, args);

  for (const headers of [
    { host: "localhost:1234" },
    { host: "[::1]:1234" },
    { host: "mesh.example" },
    { host: "MESH.example:443", origin: "https://mesh.example" },
    { origin: "http://localhost:3000" },
  ]) {
    expect([headers, await statusOf(url + CHANNELS, headers)]).toEqual([headers, 200]);
  }
  for (const headers of [
    { host: "other.example" },
    { host: "mesh.example:8443" },
    { host: "localhost.other.example" },
    { origin: "https://other.example" },
    { origin: "http://mesh.example" },
    { origin: "null" },
  ]) {
    expect([headers, await controlStatuses(url, headers)]).toEqual([headers, [403]]);
  }
  const stranger = { host: "other.example", origin: "https://other.example" };
  expect((await publish(url, "a", stranger)).status).toBe(202);
  expect(await statusOf(`${url}/readyz`, stranger)).toBe(200);
  const { status } = await new User(url).get("Channel", "in");
  expect(status.address.url).toBe(`https://mesh.example${INGRESS}`);
});

test("TLS covers both ports, and `up -f` needs no trust in its own certificate", async ({
  defer,
  service,
}) => {
  const [receiver, { ca, server }] = [await service(), await makeCertificates(defer)];
  const tls = ["--tls-cert", server.cert, "--tls-key", server.key, "--ingress-port", "0"];
  const mesh = await startUp(defer, [...tls, ...(await files(defer, receiver))], { env: TOKENS });
  const user = new User(mesh.url);
  const trust = { ca: await readFile(ca) };

  for (const url of [mesh.url, mesh.ingress!]) {
    expect(url).toMatch(/^https:/);
    expect((await publish(url, "a", bearer(PUBLISH), trust)).status).toBe(202);
    await expect(publish(url.replace("https", "http"), "plain")).rejects.toThrow(/hang up|RESET/);
  }
  const env = { ...TOKENS, NODE_EXTRA_CA_CERTS: ca };
  await user.must(["wait", "channel/in", "--for", "drained"], { env });
  const untrusting = await user.cli(["get"], { env: TOKENS });

  expect(receiver.ids).toEqual(["a", "a"]);
  expect(untrusting.code).toBe(1);
  expect(untrusting.stderr).toContain("NODE_EXTRA_CA_CERTS");
  expect(untrusting.stderr).not.toContain("millrace up");
});

test("a certificate needs its own key", async ({ defer }) => {
  const { server, client } = await makeCertificates(defer);
  const start = (...args) => refusedStart(defer, [...UP, "--tls-cert", server.cert, ...args]);

  expect((await start()).stderr).toContain("--tls-cert and --tls-key go together");
  expect((await start("--tls-key", client.key)).stderr).toContain("not a certificate and its key");
  expect((await start("--tls-key", server.cert)).stderr).toContain("is not a PEM private key");
});

test("--ingress-port serves ingress alone", async ({ defer, service }) => {
  const receiver = await service();
  const args = ["--ingress-port", "0", ...(await files(defer, receiver))];
  const mesh = await startUp(defer, args, { env: TOKENS });
  const ingress = mesh.ingress!;

  expect((await publish(ingress, "none")).status).toBe(401);
  expect((await publish(ingress, "second", bearer(PUBLISH))).status).toBe(202);
  expect((await publish(mesh.url, "main", bearer(PUBLISH))).status).toBe(202);
  expect(await controlStatuses(ingress, bearer(ADMIN))).toEqual([404]);
  for (const path of ["/", "/healthz", "/readyz", "/metrics"]) {
    expect([path, await statusOf(ingress + path)]).toEqual([path, 404]);
  }
  await expect.poll(() => receiver.ids.toSorted()).toEqual(["main", "second"]);
});
