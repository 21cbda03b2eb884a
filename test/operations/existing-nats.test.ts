import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { encodeAccount, encodeOperator, encodeUser, fmtCreds } from "@nats-io/jwt";
import { createAccount, createOperator, createUser } from "@nats-io/nkeys";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { makeCertificates } from "../harness/certificates.ts";
import { scratchFile, startConfiguredNats } from "../harness/configured-nats.ts";
import { create, isReady } from "../harness/control.ts";
import { eventIdsOf, jsonEvent, settled } from "../harness/events.ts";
import { Support, tests } from "../harness/history.ts";
import {
  at,
  channel,
  Process,
  ROOT,
  replying,
  sequence,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { refusedStart } from "../harness/refused-start.ts";

const VERBOSE = ["--log-level", "debug", "--log-deliveries"];
const seedOf = (pair) => Buffer.from(pair.getSeed()).toString();

function expectHidden(shown, secrets) {
  for (const secret of secrets) expect(shown).not.toContain(secret);
}

/** Runs `up` with `args`, and has one event delivered and one become a dead letter. */
async function expectWorking({ defer, service }, args, secrets: string[] = []) {
  const receiver = await service(({ id }) => (id === "bad" ? 400 : 202));
  const manifests = [channel("in"), subscription("out", "in", at(receiver))];
  const file = await scratchFile(defer, "flow.yaml", JSON.stringify(manifests));
  const { url, process } = await startServer(defer, ["up", "-f", file, ...VERBOSE, ...args]);
  const user = new User(url);

  await user.send("channel/in", "good", "bad");
  await user.drained("channel/in");
  const letters = await user.deadLetters();
  const stored = [await user.get("Channel", "in"), await user.get("Subscription", "out")];

  expect(receiver.ids.toSorted()).toEqual(["bad", "good"]);
  expect(eventIdsOf(letters)).toEqual(["bad"]);
  expect(await process.stop()).toBe(0);
  expectHidden(process.stdout + process.stderr + JSON.stringify([letters, stored]), secrets);
}

async function expectRefused({ defer }, args, message, secrets: string[] = []) {
  const { code, stderr } = await refusedStart(defer, ["up", ...VERBOSE, ...args]);
  expect(stderr).toMatch(message);
  expect(code).toBe(1);
  expectHidden(stderr, secrets);
}

const LOGIN_REFUSED = /^error: cannot connect to NATS at .*Authorization Violation.*--nats-creds/im;

test("a password, with characters that need escaping", async ({ defer, service }) => {
  const password = "s3cr3t/?#,@:% é";
  const config = `authorization { user: "mill race", password: "${password}" }`;
  const { address, url } = await startConfiguredNats(defer, config);
  const login = (text) => ["--nats", `nats://mill%20race:${encodeURIComponent(text)}@${address}`];

  await expectWorking({ defer, service }, login(password), ["s3cr3t"]);
  await expectRefused({ defer }, login("s3cr3t"), LOGIN_REFUSED, ["s3cr3t"]);
  await expectRefused({ defer }, ["--nats", url], LOGIN_REFUSED);
});

test.for(["me:s3cr3t/x", "me:s3cr3t#x", "me:s3cr3t,x", "s3cr3t,x"])(
  "the unescaped login %s is refused, and not repeated",
  async (login, { defer }) => {
    const { address } = await startConfiguredNats(defer);
    const env = { MILLRACE_NATS: `nats://${login}@${address}` };

    const { code, stderr } = await refusedStart(defer, ["up"], { env });

    expect(code).toBe(2);
    expect(stderr).toContain("percent-encoded");
    expect(stderr).not.toContain("s3cr3t");
  },
);

test("a token", async ({ defer, service }) => {
  const { address } = await startConfiguredNats(defer, 'authorization { token: "s3cr3t" }');
  const wrong = ["--nats", `s3cr3t2@${address}`];

  await expectWorking({ defer, service }, ["--nats", `s3cr3t@${address}`], ["s3cr3t"]);
  await expectRefused({ defer }, wrong, LOGIN_REFUSED, ["s3cr3t"]);
  // One service waits for a NATS that is away, but not for one that has said no.
  const { stderr } = await refusedStart(defer, ["serve", "channel", ...wrong]);
  expect(stderr).toMatch(LOGIN_REFUSED);
});

test("an nkey", async ({ defer, service }) => {
  const [known, unknown] = [createUser(), createUser()];
  const config = `authorization { users: [{ nkey: ${known.getPublicKey()} }] }`;
  const { url } = await startConfiguredNats(defer, config);
  const flags = (nkey) => ["--nats", url, "--nats-nkey", nkey];
  const withSeed = async (seed) => flags(await scratchFile(defer, "user.nk", `${seed}\n`));
  const seed = seedOf(known);
  const damaged = seed.slice(0, 20) + (seed[20] === "A" ? "B" : "A") + seed.slice(21);
  const secrets = [seed.slice(25), seedOf(unknown)];

  await expectWorking({ defer, service }, await withSeed(seed), secrets);
  await expectRefused({ defer }, await withSeed(seedOf(unknown)), LOGIN_REFUSED, secrets);
  await expectRefused({ defer }, await withSeed(damaged), /--nats-nkey: .* seed/, secrets);
  await expectRefused({ defer }, await withSeed(known.getPublicKey()), /--nats-nkey: .* seed/);
  const { stderr } = await refusedStart(defer, ["up", ...flags(seed)]);
  expect(stderr).toBe("error: --nats-nkey takes the path of a file, not its content\n");
});

test("a credentials file", async ({ defer, service }) => {
  const [operator, system, account] = [createOperator(), createAccount(), createAccount()];
  const unlimited = { conn: -1, subs: -1, data: -1, payload: -1, wildcards: true };
  const limits = { ...unlimited, disk_storage: -1, mem_storage: -1, streams: -1, consumer: -1 };
  const signer = { signer: operator };
  const config = `
    operator: "${await encodeOperator("operator", operator)}"
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload: {
      ${system.getPublicKey()}: "${await encodeAccount("system", system, {}, signer)}"
      ${account.getPublicKey()}: "${await encodeAccount("mesh", account, { limits }, signer)}"
    }`;
  const { url } = await startConfiguredNats(defer, config);
  const user = createUser();
  const secrets = [seedOf(user)];
  const withFile = async (content) => {
    return ["--nats", url, "--nats-creds", await scratchFile(defer, "user.creds", content)];
  };
  const issuedBy = async (issuer, options = {}) =>
    withFile(fmtCreds(await encodeUser("millrace", user, issuer, {}, options), user));
  const cutShort = `-----BEGIN NATS USER JWT-----\n-----BEGIN USER NKEY SEED-----\n${seedOf(user)}`;

  await expectWorking({ defer, service }, await issuedBy(account), secrets);
  await expectRefused({ defer }, await issuedBy(createAccount()), LOGIN_REFUSED, secrets);
  await expectRefused({ defer }, await issuedBy(account, { exp: 1 }), LOGIN_REFUSED, secrets);
  await expectRefused({ defer }, await withFile(cutShort), /--nats-creds: .* is not/, secrets);
});

test("TLS, with an authority and a client certificate", async ({ defer, service }) => {
  const [own, other] = [await makeCertificates(defer), await makeCertificates(defer)];
  const tls = { cert_file: own.server.cert, key_file: own.server.key, ca_file: own.ca };
  const config = `tls: ${JSON.stringify({ ...tls, verify: true }, null, 2)}`;
  const { address } = await startConfiguredNats(defer, config);
  const trusting = ({ ca }) => ["--nats", `tls://${address}`, "--nats-ca", ca];
  const showing = ({ client }) => ["--nats-cert", client.cert, "--nats-key", client.key];
  const advice = /^error: cannot connect .*; check --nats-ca, --nats-cert and --nats-key\n$/;
  const secrets = [(await readFile(own.client.key, "utf8")).split("\n")[1]];

  await expectWorking({ defer, service }, [...trusting(own), ...showing(own)], secrets);
  await expectRefused({ defer }, [...trusting(other), ...showing(own)], advice, secrets);
  await expectRefused({ defer }, [...trusting(own), ...showing(other)], advice);
  await expectRefused({ defer }, trusting(own), advice);
  const plain = await startConfiguredNats(defer);
  await expectRefused({ defer }, ["--nats", `tls://${plain.address}`], /tls/i);
});

test("flags for an existing NATS are not ignored without --nats", async ({ defer }) => {
  const args = ["up", "--ephemeral", "--nats-port", "0", "--nats-domain", "hub"];

  expect(await refusedStart(defer, args)).toEqual({
    code: 2,
    stderr: expect.stringContaining("--nats-domain is for an existing NATS"),
  });
});

test("a JetStream domain, and one that is not there", async ({ defer, service }) => {
  const { url } = await startConfiguredNats(defer, "", "domain: hub");

  await expectWorking({ defer, service }, ["--nats", url, "--nats-domain", "hub"]);
  const waiting = new Process(["up", "--port", "0", "--nats", url, "--nats-domain", "hob"]);
  defer(() => waiting.stop());
  await expect.poll(() => waiting.stderr).toMatch(/waiting for .*domain hob \(--nats-domain\)/);
});

test.for([false, "domain: edge"] as const)(
  "a domain behind a leaf node whose own JetStream is %s",
  async (jetstream, { defer, service }) => {
    const listening = "leafnodes { host: 127.0.0.1, port: -1 }";
    const hub = await startConfiguredNats(defer, listening, "domain: hub");
    const remote = /leafnode connections on (\S+)/.exec(hub.log())![1];
    const remotes = `leafnodes { remotes: [{ url: "nats://${remote}" }] }`;
    const leaf = await startConfiguredNats(defer, remotes, jetstream);

    await expectWorking({ defer, service }, ["--nats", leaf.url, "--nats-domain", "hub"]);

    const nats = await connect({ servers: hub.url });
    defer(() => nats.close());
    const { state } = await (await jetstreamManager(nats)).streams.info("millrace_dead");
    expect(state.messages).toBe(1);
  },
);

test("an account with a consumer limit", async ({ defer, service }) => {
  const account = "jetstream: { max_consumers: 2 }, users: [{ user: me, password: s3cr3t }]";
  const { address } = await startConfiguredNats(defer, `accounts { mesh: { ${account} } }`);
  const { url, process } = await startServer(defer, ["up", "--nats", `me:s3cr3t@${address}`]);
  const [user, receiver] = [new User(url), await service()];
  const reader = (name) => subscription(name, "in", { uri: `${receiver.url}/${name}` });
  await user.apply(channel("in"), reader("a"), reader("b"));

  await create(user, reader("c"));
  await expect.poll(() => process.stderr).toContain("maximum consumers limit reached");
  await user.send("channel/in", "before");
  await user.drained("channel/in");
  expect(isReady(await user.get("Subscription", "c"))).toBe(false);

  await user.must(["delete", "subscription/a"]);
  await user.must(["wait", "subscription/c"]);
  await user.send("channel/in", "after");
  await user.drained("channel/in");
  const calls = receiver.calls.map(({ id, path }) => id + path);
  expect(calls.toSorted()).toEqual(["after/b", "after/c", "before/a", "before/b"]);
});

test("an account without JetStream", async ({ defer }) => {
  const config = "accounts { mesh: { users: [{ user: me, password: s3cr3t }] } }";
  const { address } = await startConfiguredNats(defer, config);

  await expectRefused({ defer }, ["--nats", `me:s3cr3t@${address}`], /not enabled for .*account/);
});

test("one server cannot hold three replicas, at first or later", async ({ defer, service }) => {
  const { url } = await startConfiguredNats(defer);
  const three = ["--nats", url, "--stream-replicas", "3"];

  await expectRefused({ defer }, three, /^error: .*--stream-replicas/);
  await expectWorking({ defer, service }, ["--nats", url]);
  await expectRefused({ defer }, three, /^error: .*--stream-replicas/);
});

test("JetStream turned off", async ({ defer }) => {
  const { url } = await startConfiguredNats(defer, "", false);

  await expectRefused({ defer }, ["--nats", url], /JetStream turned off; start it with -js/);
});

test("two prefixes share one NATS, and see nothing of each other", async ({ defer, service }) => {
  const { url } = await startConfiguredNats(defer);
  async function install(prefix) {
    const mesh = await startServer(defer, ["up", "--nats", url, "--prefix", prefix]);
    const [user, first, last] = [new User(mesh.url), await service(replying), await service()];
    last.behaviour = ({ id }) => (id.startsWith("bad") ? 400 : 202);
    await user.apply(sequence("orders", [at(first), at(last)]), channel(`only-${prefix}`));
    return { user, last };
  }
  // One is the start of the other, as are the names of their streams.
  const [one, two] = await Promise.all([install("shop"), install("shop-2")]);
  const nats = await connect({ servers: url });
  defer(() => nats.close());

  await one.user.send("sequence/orders", "good1", "bad1");
  await two.user.send("sequence/orders", "bad2");
  await nats.request("shop-2.sequences.default.orders", JSON.stringify(jsonEvent("good2")));
  await Promise.all([one, two].map(({ user }) => user.drained("sequence/orders")));

  expect(one.last.ids.toSorted()).toEqual(["bad1", "good1"]);
  expect(two.last.ids.toSorted()).toEqual(["bad2", "good2"]);
  expect((await one.user.get("Channel", "only-shop-2")).code).toBe(404);
  expect((await two.user.get("Channel", "only-shop")).code).toBe(404);
  expect(eventIdsOf(await one.user.deadLetters())).toEqual(["bad1"]);

  await one.user.must(["dead", "purge", "--all"]);
  await one.user.must(["delete", "sequence/orders"]);
  await two.user.send("sequence/orders", "later");
  await expect.poll(() => two.last.ids).toContain("later");
  expect(eventIdsOf(await two.user.deadLetters())).toEqual(["bad2"]);
  const streams = await (await jetstreamManager(nats)).streams.names().next();
  expect(streams.filter((name) => !/^(KV_)?shop(-2)?_/.test(name))).toEqual([]);
});

async function startDocumentedNats(defer) {
  const page = await readFile(join(ROOT, "docs/security.md"), "utf8");
  const block = /```conf\n([^]*?)```/.exec(page)![1];
  const passwords = 'MILLRACE_PASSWORD: "for-services"\nSHOP_PASSWORD: "for-shop"\n';
  const server = await startConfiguredNats(defer, passwords + block);
  const login = { user: "shop", pass: "for-shop", inboxPrefix: "_INBOX.shop" };
  const producer = await connect({ servers: server.url, ...login });
  defer(() => producer.close());
  return { server, producer };
}

test("the documented permissions are enough for a whole flow", async ({ defer, service }) => {
  const { server, producer } = await startDocumentedNats(defer);
  const mesh = await startServer(defer, [
    "up",
    "--nats",
    `millrace:for-services@${server.address}`,
  ]);
  const [user, first, sink] = [new User(mesh.url), await service(replying), await service()];
  const last = await service(({ id, attempt }) => (id !== "good" && attempt <= 2 ? 500 : 202));
  const delivery = { retry: 1, backoffDelay: "10ms", deadLetterSink: at(sink) };
  await user.apply(sequence("orders", [at(first), at(last)], { delivery }));

  for (const id of ["good", "replayed", "purged"]) {
    const event = JSON.stringify(jsonEvent(id));
    const answer = await producer.request(user.subjectOf("sequence/orders"), event);
    expect(answer.json()).toHaveProperty("seq");
  }
  await settled(user, "sequence/orders");
  const letter = (await user.deadLetters()).find(({ event }) => event.id === "replayed");
  await user.must(["dead", "replay", "--id", String(letter.id)]);
  await user.must(["dead", "purge", "--all"]);
  await user.drained("sequence/orders");
  const erased = await new Support(user).api.erase({ where: tests({ id: "replayed" }) });
  await user.must(["delete", "sequence/orders"]);

  expect(erased).toMatchObject({ runs: 1, events: 3 });
  expect(sink.ids.toSorted()).toEqual(["purged", "replayed"]);
  expect(last.ids.filter((id) => id === "replayed")).toHaveLength(3);
  expect(await user.deadLetters()).toEqual([]);
  expect(await mesh.process.stop()).toBe(0);
  expect(server.log() + mesh.process.stderr).not.toMatch(/violation/i);
});

test("the documented producer can do nothing else", async ({ defer }) => {
  const { producer } = await startDocumentedNats(defer);

  for (const subject of [
    "millrace.sequences.default.other",
    "millrace.channels.default.orders-kn-sequence-1",
    "millrace.advisory.dead.default.subscriptions.out",
    "millrace.actors.dispatchers",
    "$KV.millrace_resources.settings",
    "$JS.API.STREAM.NAMES",
    "$JS.API.STREAM.MSG.GET.millrace_dead",
  ]) {
    await expect(producer.request(subject)).rejects.toThrow(/Permissions Violation for Publish/);
  }
  for (const subject of ["millrace.sequences.default.orders", "millrace.>", "_INBOX.millrace.>"]) {
    const ending = await producer.subscribe(subject, { callback: () => {} }).closed;
    expect(String(ending)).toMatch(/Permissions Violation for Subscription/);
  }
});
