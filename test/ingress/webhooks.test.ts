import { createHmac } from "node:crypto";
import { rm } from "node:fs/promises";
import { request as httpRequest } from "node:http";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { jetstreamManager } from "@nats-io/jetstream";
import { sign as signAsGitHub } from "@octokit/webhooks-methods";
import { isValidSlackRequest } from "@slack/bolt";
import { Webhook as StandardWebhook } from "standardwebhooks";
import Stripe from "stripe";
import { expect } from "vitest";
import { schemeOf, signedHeaders } from "@millrace/webhooks";
import { sendData } from "../harness/api.ts";
import { create, replace, request } from "../harness/control.ts";
import {
  at,
  COMMAND,
  channel,
  ids,
  type Manifest,
  startServer,
  User,
  webhookSource,
} from "../harness/index.ts";
import { test } from "../harness/secrets.ts";
import { DUPLICATE, postWebhook, STORED, type Webhook } from "../harness/webhooks.ts";

const SECRET = "whsec_c2VjcmV0IG9mIHRoZSB0ZXN0";
const FORM = { "content-type": "application/x-www-form-urlencoded" };

const library = (name: string) => join(dirname(COMMAND), `library/${name}.js`);

const secondsAgo = (seconds: number) => Math.floor(Date.now() / 1_000) - seconds;

const source = (provider: string, sink: { url: string }, more = {}) =>
  webhookSource(provider, at(sink), { provider, secret: "usual", ...more });

/** Slack's library only verifies. It vouches for our own signer, which then stands in for Slack. */
function signAsSlack(body: string, seconds: number) {
  const nowMs = seconds * 1_000;
  const signing = { body: Buffer.from(body), id: "", nowMs };
  const scheme = schemeOf({ provider: "slack" });
  const headers = Object.fromEntries(signedHeaders(scheme, Buffer.from(SECRET), signing));
  const isValid = isValidSlackRequest({
    signingSecret: SECRET,
    body,
    headers: {
      "x-slack-signature": headers["x-slack-signature"],
      "x-slack-request-timestamp": seconds,
    },
    nowMilliseconds: nowMs,
  });
  expect(isValid).toBe(true);
  return headers;
}

const fromGitHub = async (body: string, secret = SECRET) => ({
  body,
  headers: { "x-hub-signature-256": await signAsGitHub(secret, body) },
});

const BODY = `{ "id": "d1", "event_id": "d1", "type": "paid", "object_kind": "paid", "action": "paid",
  "name": "Zoë", "big": 9007199254740993 }`;

interface Provider {
  type: string;
  /** The headers without which a request is refused. */
  sign: (seconds: number) => Record<string, string> | Promise<Record<string, string>>;
  others?: Record<string, string>;
  spec?: object;
  signs: ("body" | "time")[];
}

const PROVIDERS: Record<string, Provider> = {
  github: {
    type: "com.github.order.paid",
    sign: async () => (await fromGitHub(BODY)).headers,
    others: { "x-github-delivery": "d1", "x-github-event": "order" },
    signs: ["body"],
  },
  stripe: {
    type: "com.stripe.paid",
    sign: (timestamp) => ({
      "stripe-signature": Stripe.webhooks.generateTestHeaderString({
        payload: BODY,
        secret: SECRET,
        timestamp,
      }),
    }),
    signs: ["body", "time"],
  },
  standard: {
    type: "paid",
    sign: (seconds) => ({
      "webhook-id": "d1",
      "webhook-timestamp": String(seconds),
      "webhook-signature": new StandardWebhook(SECRET).sign("d1", new Date(seconds * 1_000), BODY),
    }),
    signs: ["body", "time"],
  },
  slack: {
    type: "com.slack.paid",
    sign: (seconds) => signAsSlack(BODY, seconds),
    signs: ["body", "time"],
  },
  shopify: {
    type: "com.shopify.orders.paid",
    sign: () => ({
      "x-shopify-hmac-sha256": createHmac("sha256", SECRET).update(BODY).digest("base64"),
    }),
    others: { "x-shopify-webhook-id": "d1", "x-shopify-topic": "orders/paid" },
    signs: ["body"],
  },
  hmac: {
    type: "dev.millrace.webhook",
    spec: { hmac: { header: "X-Sig", prefix: "sha1=", algorithm: "sha1" } },
    sign: () => ({ "x-sig": `sha1=${createHmac("sha1", SECRET).update(BODY).digest("hex")}` }),
    others: { "idempotency-key": "d1" },
    signs: ["body"],
  },
  gitlab: {
    type: "com.gitlab.paid",
    sign: () => ({ "x-gitlab-token": SECRET }),
    others: { "idempotency-key": "d1" },
    signs: [],
  },
  token: {
    type: "dev.millrace.webhook",
    sign: () => ({ authorization: `Bearer ${SECRET}` }),
    others: { "idempotency-key": "d1" },
    signs: [],
  },
};

/** Applies over HTTP, which is much cheaper than starting the command. */
async function ready(user: User, manifest: Manifest, write = create) {
  await write(user, manifest);
  const { kind, metadata } = manifest;
  await expect.poll(() => user.ready(kind, metadata.name)).toMatchObject({ status: "True" });
}

const refusalsOf = async (user: User, name: string) =>
  (await user.get("WebhookSource", name)).status.refusals;

const metricsOf = async ({ url, namespace }: User) =>
  (await (await fetch(`${url}/metrics`)).text())
    .split("\n")
    .filter((line) => line.includes(`namespace="${namespace}"`))
    .join("\n");

test.beforeEach(({ mesh }) => mesh.put("usual", `\uFEFF\r\nb2xk\r\n\r\n ${SECRET} \r\n`));

test.for(Object.keys(PROVIDERS))(
  "a request from %s becomes one event, and a forged one is refused",
  async (name, { user, service }) => {
    const { type, sign, others, spec, signs } = PROVIDERS[name];
    const sink = await service();
    await ready(user, source(name, sink, spec));
    const post = (headers: object, body = BODY) =>
      postWebhook(user, name, { headers: { ...headers, ...others }, body });
    const headers = await sign(secondsAgo(0));

    const refused = [];
    for (const missing of Object.keys(headers)) {
      const { [missing]: _value, ...rest } = headers;
      refused.push(await post(rest));
    }
    if (signs.includes("body")) refused.push(await post(headers, BODY.replace("993", "992")));
    else refused.push(await post({ [Object.keys(headers)[0]]: `Bearer ${SECRET}x` }));
    if (signs.includes("time")) refused.push(await post(await sign(secondsAgo(310))));
    expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 401));

    expect(await post(headers)).toEqual(STORED);
    expect(await post(await sign(secondsAgo(100)))).toEqual(DUPLICATE);
    await expect.poll(() => sink.ids).toEqual(["d1"]);
    expect(sink.calls[0].body.toString()).toBe(BODY);
    expect(sink.calls[0].headers).toMatchObject({
      "ce-type": type,
      "ce-source": `/webhooks/${user.namespace}/${name}`,
      "ce-time": expect.stringMatching(/^\d{4}-.*Z$/),
      "content-type": "application/json",
    });
  },
);

// The examples of Slack and Svix are years old, so only the package's own tests can accept them.
test(`the example in GitHub's "Validating webhook deliveries" is accepted`, async ({
  mesh,
  user,
  service,
}) => {
  const sink = await service();
  await mesh.put("published", "It's a Secret to Everybody\n");
  await ready(user, source("github", sink, { secret: "published" }));
  const signature = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
  const example = { headers: { "x-hub-signature-256": signature }, body: "Hello, World!" };

  // It has no delivery id, so the second is no duplicate.
  expect(await postWebhook(user, "github", example)).toEqual(STORED);
  expect(await postWebhook(user, "github", example)).toEqual(STORED);

  await expect.poll(() => new Set(sink.ids).size).toBe(2);
  expect(sink.calls[0].body.toString()).toBe("Hello, World!");
});

test("Slack gets its challenge back, and its forms become JSON", async ({ user, service }) => {
  const sink = await service();
  await ready(user, source("slack", sink));
  const post = (body: string, more = {}) =>
    postWebhook(user, "slack", { body, headers: { ...signAsSlack(body, secondsAgo(0)), ...more } });
  const check = '{"type":"url_verification","challenge":"abc"}';
  const payload = '{"type": "block_actions", "trigger_id": "t2"}';

  expect(await postWebhook(user, "slack", { body: check })).toMatchObject({ status: 401 });
  expect(await post(check)).toEqual({ ...STORED, text: "abc" });
  expect(await post("command=%2Forder&text=two+teas&trigger_id=t1", FORM)).toEqual(STORED);
  expect(await post(`payload=${encodeURIComponent(payload)}`, FORM)).toEqual(STORED);

  await expect
    .poll(() =>
      sink.calls
        .map(({ id, headers, body }) => `${id} ${String(headers["ce-type"])} ${String(body)}`)
        .sort(),
    )
    .toEqual([
      't1 com.slack./order {"command":"/order","text":"two teas","trigger_id":"t1"}',
      `t2 com.slack.block_actions ${payload}`,
    ]);
});

test("a body is verified as it came, and has the limits of other ingress", async ({
  user,
  service,
}) => {
  const sink = await service();
  await ready(user, source("github", sink));
  const post = async (body: Uint8Array, more = {}, signed = body) => {
    const signature = `sha256=${createHmac("sha256", SECRET).update(signed).digest("hex")}`;
    const headers = { "x-hub-signature-256": signature, ...more };
    return (await postWebhook(user, "github", { body, headers })).status;
  };
  const [plain, gzip] = [Buffer.from(BODY), { "content-encoding": "gzip" }];
  const huge = Buffer.alloc(9 * 1024 * 1024);

  expect(await post(gzipSync(plain), gzip, plain)).toBe(401);
  expect(await post(plain, gzip, Buffer.of())).toBe(401);
  expect(await post(plain, gzip)).toBe(400);
  expect(await post(plain, { "content-encoding": "zstd" })).toBe(415);
  expect(await post(gzipSync(huge), gzip)).toBe(413);
  expect(await post(huge)).toBe(413);
  expect(await postWebhook(user, "github", { method: "PUT" })).toMatchObject({ status: 405 });
  expect(await postWebhook(user, "absent")).toMatchObject({ status: 404 });
  expect(await post(gzipSync(plain), gzip)).toBe(200);

  await expect.poll(() => sink.calls.map(({ body }) => String(body))).toEqual([BODY]);
  await expect
    .poll(async () => (await refusalsOf(user, "github"))?.counts)
    .toEqual({ signature: 2, body: 2, size: 2, method: 1 });
});

test("templates set attributes, and a request that they fail on becomes a dead letter", async ({
  user,
  service,
}) => {
  const sink = await service();
  const event = {
    id: "order-{% data.order %}",
    type: "{% type %}.{% $lowercase(data.state) %}",
    subject: "{% $query.shop %}",
    region: "{% $headers.`x-region` %}",
  };
  await ready(user, webhookSource("in", at(sink), { event }));
  const post = (data: object, headers = {}) =>
    postWebhook(user, "in", {
      body: JSON.stringify(data),
      headers: { "X-Region": "north", ...headers },
      query: "?shop=tea",
    });

  expect(await post({ order: 1, state: "PAID" }, { "idempotency-key": "a" })).toEqual(STORED);
  expect(await post({ order: 1, state: "PAID" }, { "idempotency-key": "b" })).toEqual(DUPLICATE);
  expect(await post({ order: 2 })).toEqual(STORED);
  expect(await post({ order: 2 })).toEqual(DUPLICATE);
  expect(await post({ order: 3, state: "a\nb" })).toEqual(STORED);
  expect(await post({ order: 4, state: "a".repeat(100_000) })).toEqual(STORED);
  expect(await post({ order: 5, state: "a" }, { "content-type": "json" })).toEqual(STORED);
  await user.drained("webhooksource/in");

  expect(sink.ids).toEqual(["order-1"]);
  expect(sink.calls[0].headers).toMatchObject({
    "ce-type": "dev.millrace.webhook.paid",
    "ce-subject": "tea",
    "ce-region": "north",
  });
  const letters = await user.deadLetters("webhooksource/in");
  expect(letters).toEqual(
    ids(4).map(() => expect.objectContaining({ reason: "expression", code: 422 })),
  );
  for (const cause of ["event.type", "must not contain", "--max-attribute-bytes"]) {
    expect(JSON.stringify(letters)).toContain(cause);
  }

  await user.must(["dead", "replay", "webhooksource/in", "--all"]);
  await expect
    .poll(() => sink.calls.slice(1).map(({ headers }) => headers["ce-type"]))
    .toEqual(ids(4).map(() => "dev.millrace.webhook"));
});

test("no credential reaches an event, a template, a dead letter or the log", async ({
  mesh,
  user,
  service,
}) => {
  const sink = await service(() => 400);
  const event = { seen: "{% $string([$headers, $query]) %}" };
  // This header would otherwise be carried from hop to hop.
  const hmac = { header: "Knative-Signature" };
  for (const [name, more] of [["github"], ["token"], ["hmac", { hmac }]] as const) {
    await ready(user, source(name, sink, { event, ...more }));
  }
  const digest = createHmac("sha256", SECRET).update("{}").digest("hex");
  const common = {
    authorization: "Bearer hidden",
    "proxy-authorization": "Basic hidden",
    cookie: "session=hidden",
    "x-request-id": "visible",
  };
  const requests: Record<string, Webhook> = {
    github: {
      headers: {
        ...common,
        "x-hub-signature-256": `sha256=${digest}`,
        "x-hub-signature": "sha1=hidden",
      },
    },
    token: { headers: common, query: `?access_token=${SECRET}` },
    hmac: { headers: { ...common, "knative-signature": digest }, query: "?access_token=hidden" },
  };

  for (const [name, webhook] of Object.entries(requests)) {
    expect(await postWebhook(user, name, webhook)).toEqual(STORED);
  }
  const refused = await postWebhook(user, "token", { headers: common });
  await expect.poll(() => user.deadLetters()).toHaveLength(3);
  await expect.poll(() => refusalsOf(user, "token")).toBeDefined();

  const calls = sink.calls.map(({ headers }) => headers);
  for (const headers of calls) {
    expect(headers).toMatchObject({
      "x-request-id": "visible",
      "ce-seen": expect.stringContaining("visible"),
    });
  }
  const status = await user.get("WebhookSource", "token");
  const everything = [calls, refused, status, await user.deadLetters(), mesh.process.stderr];
  expect(JSON.stringify(everything)).not.toMatch(new RegExp(`hidden|${SECRET}|${digest}`));
});

test("a missing secret gets 503 and is shown, and a changed one needs no restart", async ({
  mesh,
  user,
  service,
}) => {
  await ready(user, source("github", await service(), { secret: "late" }));
  const statusWith = async (secret: string) =>
    (await postWebhook(user, "github", await fromGitHub("{}", secret))).status;

  expect(await statusWith("first")).toBe(503);
  expect(await user.delivering("WebhookSource", "github")).toMatchObject({
    status: "False",
    reason: "MissingSecret",
    message: expect.stringContaining("the secret late is not in --secrets"),
    advice: expect.stringContaining("needs no restart"),
  });
  expect(await user.must(["get", "webhooksources"])).toContain("the secret late");
  expect(await user.must(["describe", "webhooksource/github"])).toContain("needs no restart");
  const overview = await request("POST", `${user.url}/millrace/v1/overview`, {});
  expect(JSON.stringify(overview.body)).toContain("MissingSecret");
  expect(await metricsOf(user)).toMatch(/^millrace_delivering\{.*MissingSecret.*\} 0$/m);

  await mesh.put("late", "first");
  expect(await statusWith("first")).toBe(200);
  expect(await user.delivering("WebhookSource", "github")).toMatchObject({ status: "True" });
  await mesh.put("late", "first\nsecond\n");
  expect([await statusWith("second"), await statusWith("first")]).toEqual([200, 200]);
  await mesh.put("late", "second\n");
  await expect.poll(() => statusWith("first")).toBe(401);

  await rm(join(mesh.folder, "late"));
  await expect
    .poll(() => user.delivering("WebhookSource", "github"))
    .toMatchObject({ reason: "MissingSecret" });
  await ready(user, source("github", await service()), replace);
  expect([await statusWith(SECRET), await statusWith("second")]).toEqual([200, 401]);
});

test("two gateways drop each other's duplicates, and count a flood of refusals in few writes", async ({
  mesh,
  user,
  nats,
  service,
  defer,
}) => {
  const sink = await service();
  await ready(user, source("github", sink));
  await ready(user, webhookSource("open", at(sink)));
  const second = await startServer(
    defer,
    ["serve", "gateway", "--nats", mesh.nats, "--secrets", mesh.folder, "--ingress-port", "0"],
    { env: { MILLRACE_PUBLISH_TOKEN: "publish" } },
  );
  const other = new User(second.ingress!, user.namespace);
  const signed = await fromGitHub("{}");
  const postBoth = (headers: object) =>
    Promise.all(
      [user, other].map((to) =>
        postWebhook(to, "github", { headers: { ...signed.headers, ...headers } }),
      ),
    );

  for (const answers of await Promise.all(
    ids(20).map((id) => postBoth({ "x-github-delivery": id })),
  )) {
    expect(answers).toEqual(expect.arrayContaining([STORED, DUPLICATE]));
  }
  await expect.poll(() => sink.ids.toSorted()).toEqual(ids(20).sort());

  // Only a source that verifies nothing itself asks for the publish token.
  expect(await postWebhook(other, "open")).toMatchObject({ status: 401 });
  expect(await postWebhook(other, "open", { query: "?access_token=publish" })).toEqual(STORED);

  const { streams } = await jetstreamManager(nats);
  const lastWrite = async () => (await streams.info("KV_millrace_resources")).state.last_seq;
  const [before, startMs] = [await lastWrite(), performance.now()];
  for (let round = 0; round < 15; round++) {
    await Promise.all(ids(10).map(() => postBoth({ "x-hub-signature-256": "sha256=00" })));
  }
  await postBoth({ "x-hub-signature-256": "" });
  // What the second gateway has gathered is written as it stops.
  await second.process.stop();
  await expect
    .poll(async () => (await refusalsOf(user, "github"))?.counts)
    .toEqual({ signature: 300, unsigned: 2 });

  const intervals = Math.ceil((performance.now() - startMs) / 2_000);
  expect((await lastWrite()) - before).toBeLessThanOrEqual(2 * (intervals + 2));
  const { latest } = await refusalsOf(user, "github");
  expect(latest).toHaveLength(10);
  expect(latest[0]).toEqual({
    time: expect.any(String),
    cause: "unsigned",
    message: expect.any(String),
  });
  const metrics = await metricsOf(user);
  expect(metrics).toMatch(/^millrace_webhook_refusals_total\{.*cause="signature".*\} 150$/m);
  expect(metrics).toMatch(/^millrace_ingress_requests_total\{.*"github".*code="200".*\} 20$/m);
  expect(metrics).toMatch(/^millrace_accepted_events_total\{.*"github".*\} 20$/m);
});

test("an edit of dedupe reaches the stream", async ({ user, nats, service }) => {
  const sink = await service();
  await ready(user, webhookSource("in", at(sink)));
  const { streams } = await jetstreamManager(nats);
  const stream = await user.streamOf("in-kn-webhooksource");
  const windowSeconds = async () => (await streams.info(stream)).config.duplicate_window / 1e9;
  const post = () => postWebhook(user, "in", { headers: { "idempotency-key": "k" } });
  expect(await windowSeconds()).toBe(4 * 24 * 3_600);
  expect([await post(), await post()]).toEqual([STORED, DUPLICATE]);

  await ready(user, webhookSource("in", at(sink), { dedupe: "1s" }), replace);

  expect(await windowSeconds()).toBe(1);
  await expect.poll(post).toEqual(STORED);
});

test("the commands work on a WebhookSource", async ({ mesh, user, service, defer }) => {
  const sink = await service();
  await ready(user, source("github", sink));
  const target = "webhooksource/github";
  const send = (...more: string[]) =>
    user.cli(["send", target, "--data", '{"action":"opened"}', ...more]);
  const signed = ["--secrets", mesh.folder, "--type", "issues", "--attr", "id=d1"];
  const tail = user.start(defer, ["tail", target]);
  await tail.printed(/Listening/, "stderr");
  await user.must(["pause", target]);

  expect((await send()).stderr).toContain("name its folder with --secrets");
  expect((await send(...signed)).stdout).toContain("accepted delivery d1");
  expect((await send(...signed)).stdout).toContain("dropped delivery d1 as a duplicate");
  await tail.printed(/com\.github\.issues\.opened/);
  expect(await user.must(["find", target, "--where", "data.action=opened"])).toContain("d1");
  expect((await user.cli(["delete", target])).stderr).toContain("1 undelivered event");
  expect(sink.ids).toEqual([]);

  await user.must(["resume", target]);
  await user.drained(target);
  expect(sink.ids).toEqual(["d1"]);
  await user.must(["delete", target]);
  expect(await postWebhook(user, "github", await fromGitHub("{}"))).toMatchObject({ status: 404 });
});

test("a source's own Channel takes no unsigned event", async ({ user, service }) => {
  await user.apply(source("github", await service()));

  const sent = await user.cli([
    "send",
    "channel/github-kn-webhooksource",
    "--type",
    "t",
    "--data",
    "{}",
  ]);

  expect(sent.stderr).toContain("takes events only through webhooksource/github");
  expect(sent.code).toBe(1);
});

test("the client signs for every provider", async ({ mesh, user, service }) => {
  const { createClient } = await import(library("client"));
  const client = createClient({
    server: user.url,
    namespace: user.namespace,
    publishToken: "other",
  });
  const sink = await service();
  const objects = Object.entries(PROVIDERS).map(([name, { spec }]) => source(name, sink, spec));
  await client.apply({ objects });

  const sent = [];
  for (const name of Object.keys(PROVIDERS)) {
    const data = { id: name, event_id: name };
    sent.push(await client.sendWebhook(`webhooksource/${name}`, { data, secrets: mesh.folder }));
  }

  await expect
    .poll(() => sink.ids.toSorted())
    .toEqual(sent.map(({ id }) => id).sort((a, b) => (a < b ? -1 : 1)));
  const stripe = (more: object) =>
    client.sendWebhook("webhooksource/stripe", { data: { id: "stripe" }, secret: SECRET, ...more });
  expect(await stripe({})).toMatchObject({ id: "stripe", duplicate: true });
  await expect(stripe({ secret: "wrong" })).rejects.toThrow("does not match the secret");
  await expect(stripe({ type: "paid" })).rejects.toThrow("put it in the data");
});

test("a test's mesh signs with its own secrets", async ({ mesh, defer }) => {
  const { startMesh } = await import(library("testing"));
  const own = await startMesh({ flags: ["--secrets", mesh.folder] });
  defer(own.stop);
  const shop = await own.service("shop");
  await own.apply({ objects: [source("shopify", shop)] });

  await own.sendWebhook("webhooksource/shopify", { type: "orders/paid", data: { total: 5 } });

  expect(await shop.next()).toMatchObject({ type: "com.shopify.orders.paid", data: { total: 5 } });
});

test("webhooks whose bodies stall keep no large event waiting", async ({
  user,
  service,
  defer,
}) => {
  await user.apply(webhookSource("slow", at(await service())), channel("events"));
  const url = `${user.url}/webhooks/${user.namespace}/slow`;
  let answers = 0;
  for (let count = 0; count < 40; count++) {
    const stalled = httpRequest(url, { method: "POST", headers: { "content-length": 900_000 } });
    stalled.on("response", () => answers++).on("error", () => {});
    defer(() => void stalled.destroy());
    await new Promise((resolve) => stalled.write(Buffer.alloc(70_000), resolve));
  }
  expect(await postWebhook(user, "slow")).toEqual(STORED);

  await sendData(user, "channel/events", "large", { padding: "x".repeat(500_000) });

  // Had the event waited for their memory, it would have got it only once they were refused.
  expect(answers).toBe(0);
});
