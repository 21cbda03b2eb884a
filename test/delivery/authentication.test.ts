import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { bodiesOf, json, sendData } from "../harness/api.ts";
import { sendMany } from "../harness/events.ts";
import { at, endpoint, ids, sequence, startServer } from "../harness/index.ts";
import { test } from "../harness/secrets.ts";

const CLIENT_SECRET = "s3cr3t+of/the=client";

/** A token server, and an API that takes its tokens until they expire or are revoked. */
async function startProvider(service, lifeSeconds?: number) {
  const expiries = new Map<string, number>();
  const issuer = await service(() => {
    const token = `token-number-${issuer.calls.length}`;
    expiries.set(`Bearer ${token}`, Date.now() + (lifeSeconds ?? 3_600) * 1_000);
    return json({ access_token: token, token_type: "Bearer", expires_in: lifeSeconds });
  });
  const isValid = ({ headers }) => (expiries.get(headers.authorization) ?? 0) > Date.now();
  const api = await service((call) => (isValid(call) ? json({}) : json(call.headers, 401)));
  const oauth2 = {
    tokenUrl: issuer.url,
    clientId: "shop:north",
    clientSecret: { secret: "client" },
  };
  return { issuer, api, oauth2, isValid, revoke: () => expiries.clear() };
}

const calling = (name: string, more = {}) => sequence(name, [{ ref: "api", request: {}, ...more }]);

test("a token that is revoked under load costs each replica one fetch", async ({
  mesh,
  user,
  service,
  defer,
}) => {
  await mesh.put("client", `\ufeff${CLIENT_SECRET}\r\n`);
  const { issuer, api, oauth2, isValid, revoke } = await startProvider(service, 3_600);
  await startServer(defer, [
    "serve",
    "subscription",
    "--nats",
    mesh.nats,
    "--secrets",
    mesh.folder,
  ]);
  const auth = { oauth2: { ...oauth2, scopes: ["read", "write"], params: { audience: "api" } } };
  await user.apply(endpoint("api", api, { auth }), calling("one"), calling("two"));
  await expect.poll(() => issuer.calls).toHaveLength(2);

  const taken = new Set();
  api.behaviour = (call) => {
    if (api.calls.length === 200) revoke();
    return isValid(call) ? (taken.add(call.id), 200) : 401;
  };
  await Promise.all(["one", "two"].map((name) => sendMany(user, `sequence/${name}`, ids(400))));
  await Promise.all(["one", "two"].map((name) => user.drained(`sequence/${name}`)));

  expect([taken.size, await user.deadLetters()]).toEqual([800, []]);
  expect(issuer.calls.length).toBeOneOf([3, 4]);
  expect(bodiesOf(issuer)[0]).toBe("grant_type=client_credentials&scope=read+write&audience=api");
  expect(atob(issuer.calls[0].headers.authorization.slice("Basic ".length))).toBe(
    "shop%3Anorth:s3cr3t%2Bof%2Fthe%3Dclient",
  );
});

test("a token that expires under load is fetched once for each lifetime", async ({
  mesh,
  user,
  service,
}) => {
  await mesh.put("client", CLIENT_SECRET);
  const { issuer, api, oauth2 } = await startProvider(service, 3);
  await user.apply(
    endpoint("api", api, { auth: { oauth2: { ...oauth2, style: "body" } } }),
    calling("flow"),
  );

  while (issuer.calls.length < 2) {
    await sendMany(user, "sequence/flow", ids(50));
    await user.drained("sequence/flow");
  }

  expect(await user.deadLetters()).toEqual([]);
  const gapsMs = issuer.calls.slice(1).map((call, index) => call.at - issuer.calls[index].at);
  // A fetch for each waiting call would come all at once.
  expect(Math.min(...gapsMs)).toBeGreaterThan(1_000);
  expect(new URLSearchParams(bodiesOf(issuer)[0]).get("client_secret")).toBe(CLIENT_SECRET);
});

test("while no token can be had, events wait and Delivering says why", async ({
  mesh,
  user,
  service,
}) => {
  await mesh.put("client", CLIENT_SECRET);
  const { issuer, api, oauth2, revoke } = await startProvider(service);
  await user.apply(endpoint("api", api, { auth: { oauth2 } }), calling("flow"));
  const issue = issuer.behaviour;
  issuer.behaviour = () => json({ error: "invalid_client", error_description: CLIENT_SECRET }, 401);
  revoke();

  await user.send("sequence/flow", "a", "b");
  await expect
    .poll(() => user.delivering("Sequence", "flow"))
    .toMatchObject({
      status: "False",
      reason: "NoToken",
      message: expect.stringContaining(
        `no token can be had from ${issuer.url}: it answered 401 (invalid_client)`,
      ),
    });
  issuer.behaviour = issue;
  await user.drained("sequence/flow");

  expect(await user.deadLetters()).toEqual([]);
  await expect.poll(() => user.delivering("Sequence", "flow")).toMatchObject({ status: "True" });
  expect(mesh.process.stderr).not.toContain(CLIENT_SECRET);
});

test("an API that echoes its credentials puts none in a dead letter, an event or an expression", async ({
  mesh,
  user,
  service,
}) => {
  await mesh.put("client", CLIENT_SECRET);
  const { api, oauth2 } = await startProvider(service);
  const end = await service();
  api.behaviour = ({ headers: { authorization }, path }) =>
    json({ authorization, CLIENT_SECRET }, path === "/refused" ? 401 : 200, {
      "x-request-id": authorization,
    });
  const result = {
    body: "{% $response.body %}",
    coded: "{% $base64encode($response.headers.`x-request-id`) %}",
  };
  await user.apply(
    endpoint("api", api, { auth: { oauth2 } }),
    sequence("flow", [{ ref: "api", request: { path: "{% id %}" }, result }, at(end)]),
  );

  await user.send("sequence/flow", "refused", "taken");
  await user.drained("sequence/flow");

  const hidden = { authorization: "Bearer [secret]", CLIENT_SECRET: "[secret]" };
  expect(api.calls.filter(({ path }) => path === "/refused")).toHaveLength(2);
  expect(await user.deadLetters()).toMatchObject([{ code: 401, response: JSON.stringify(hidden) }]);
  expect(JSON.parse(bodiesOf(end)[0])).toEqual({
    id: "taken",
    body: hidden,
    coded: btoa("Bearer [secret]"),
  });
  const shown = [
    await user.deadLetters(),
    await user.get("Sequence", "flow"),
    end.calls[0].headers,
    mesh.process.stderr,
  ];
  expect(JSON.stringify(shown)).not.toMatch(/token-number|s3cr3t/);
});

test("basic authentication takes any password, and hides it", async ({ mesh, user, service }) => {
  const api = await service(({ headers }) => json([headers.authorization, "pässword:1"], 403));
  await mesh.put("password", "pässword:1\n");
  const auth = { basic: { username: "ada", password: { secret: "password" } } };
  await user.apply(endpoint("api", api, { auth }), calling("flow"));

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  expect(api.calls[0].headers.authorization).toBe(
    `Basic ${Buffer.from("ada:pässword:1").toString("base64")}`,
  );
  expect(await user.deadLetters()).toMatchObject([{ response: '["Basic [secret]","[secret]"]' }]);
});

test("a secret URL is called, and shown only by its name", async ({ mesh, user, service }) => {
  const chat = await service(({ path }) => ({ status: 410, body: `no hook at ${path}` }));
  await mesh.put("hook", "not a URL");
  await user.apply(
    endpoint("api", { url: { secret: "hook" } }),
    calling("flow", { request: { query: { wait: "true" } } }),
  );
  await sendData(user, "sequence/flow", "gone", {});
  await expect
    .poll(async () => (await user.delivering("Sequence", "flow")).message)
    .toContain('the secret "hook" must be an http or https URL');

  await mesh.put("hook", `${chat.url}/services/T01/0123456789abcdefghij\n`);
  await user.drained("sequence/flow");
  await chat.stop();
  await sendData(user, "sequence/flow", "down", {});
  await user.drained("sequence/flow");

  expect(chat.calls[0].path).toBe("/services/T01/0123456789abcdefghij?wait=true");
  const letters = await user.deadLetters();
  expect(letters).toMatchObject([
    { destination: "secret:hook", response: "no hook at [secret]?wait=true" },
    { destination: "secret:hook", response: "dispatch error: ECONNREFUSED" },
  ]);
  const shown = [
    letters,
    await user.get("Endpoint", "api"),
    await user.must(["describe", "sequence/flow"]),
    mesh.process.stderr,
  ];
  expect(JSON.stringify(shown)).not.toMatch(
    new RegExp(`0123456789abcdefghij|${new URL(chat.url).host}`),
  );
});

test("each line of a signing secret signs the call, so a rotation can overlap", async ({
  mesh,
  user,
  service,
}) => {
  const receiver = await service();
  const secrets = ["the old secret", "the new secret"].map((key) => `whsec_${btoa(key)}`);
  await mesh.put("signing", `${secrets.join("\r\n")}\r\n\r\n`);
  await user.apply(
    endpoint("api", receiver, { signingSecret: "signing" }),
    calling("flow", { request: { json: { n: 1 } } }),
  );

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  const [{ body, headers }] = receiver.calls;
  expect(secrets.map((secret) => new Webhook(secret).verify(body, headers))).toEqual([
    { n: 1 },
    { n: 1 },
  ]);
});
