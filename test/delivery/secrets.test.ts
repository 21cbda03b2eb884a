import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import { makeCertificates } from "../harness/certificates.ts";
import { settled } from "../harness/events.ts";
import {
  at,
  channel,
  echo,
  endpoint,
  eventHeaders,
  scratchFolder,
  sequence,
  subscription,
  User,
} from "../harness/index.ts";
import { startWithSecrets, test } from "../harness/secrets.ts";

const bearer = (secret: string) => ({ headers: { Authorization: { secret, prefix: "Bearer " } } });
const calling = (service, spec: object, more = {}) => [
  endpoint("api", service, spec),
  channel("c"),
  subscription("s", "c", { ref: "api" }, more),
];

test("a rotated secret is in the very next call", async ({ mesh, user, service }) => {
  const api = await service();
  await mesh.put("rotated", "first\n");
  const headers = { ...bearer("rotated").headers, "X-Shop": "north", "X-Request-Id": "ours" };
  await user.apply(...calling(api, { headers }));

  await user.post("channel/c", { ...eventHeaders("a"), "x-request-id": "theirs" }, "{}");
  await expect.poll(() => api.calls).toHaveLength(1);
  await mesh.put("rotated", "second\r\n");
  await user.send("channel/c", "b");

  await expect
    .poll(() => api.calls.map((call) => call.headers))
    .toMatchObject([
      { authorization: "Bearer first", "x-shop": "north", "x-request-id": "ours" },
      { authorization: "Bearer second" },
    ]);
});

test("a missing secret holds events, says so, and uses no attempt", async ({
  mesh,
  user,
  service,
}) => {
  const api = await service(({ attempt }) => (attempt === 1 ? 503 : 202));
  await user.apply(
    ...calling(api, bearer("late"), { delivery: { retry: 1, backoffDelay: "10ms" } }),
  );
  await user.send("channel/c", "a");

  expect(await user.ready("Subscription", "s")).toMatchObject({ status: "True" });
  expect(await user.delivering("Subscription", "s")).toMatchObject({
    status: "False",
    reason: "MissingSecret",
    message: 'subscriber: the secret "late" is not in --secrets',
  });
  expect(api.calls).toEqual([]);

  await mesh.put("late", "here");
  await expect.poll(() => api.ids).toEqual(["a", "a"]);
  await expect.poll(() => user.delivering("Subscription", "s")).toMatchObject({ status: "True" });

  await rm(join(mesh.folder, "late"));
  await user.send("channel/c", "b");
  await expect.poll(() => user.delivering("Subscription", "s")).toMatchObject({ status: "False" });
  expect(api.ids).toEqual(["a", "a"]);
});

test("a secret that cannot be used holds events, with its cause", async ({
  mesh,
  user,
  service,
}) => {
  const api = await service();
  await writeFile(join(mesh.folder, "../outside"), "not for calls");
  await symlink("../outside", join(mesh.folder, "link-out"));
  await mkdir(join(mesh.folder, "folder"));
  await mesh.put("empty", "\n");
  await mesh.put("lines", "a\r\nX-Injected: b");
  await mesh.put("huge", "x".repeat(20_000));
  await mesh.put("unsigned", "whsec_not base64");
  const causes = {
    "link-out": "leads outside --secrets",
    folder: "is not a file",
    empty: "is empty",
    lines: "holds a line break",
    huge: "is larger than 16384 bytes",
    unsigned: 'must be "whsec_" and then base64',
  };
  await user.apply(
    channel("c"),
    ...Object.keys(causes).flatMap((name) => [
      endpoint(name, api, name === "unsigned" ? { signingSecret: name } : bearer(name)),
      subscription(name, "c", { ref: name }),
    ]),
  );
  await user.send("channel/c", "a");

  for (const [name, cause] of Object.entries(causes)) {
    const { message } = await user.delivering("Subscription", name);
    expect(message).toContain(`the secret "${name}" ${cause}`);
  }
  expect(api.calls).toEqual([]);
});

test("a link within the folder is followed, as a mounted secret needs", async ({
  mesh,
  user,
  service,
}) => {
  const api = await service();
  await mkdir(join(mesh.folder, "..data"));
  await mesh.put("..data/mounted", "value");
  await symlink("..data/mounted", join(mesh.folder, "mounted"));
  await user.apply(...calling(api, bearer("mounted")));

  await user.send("channel/c", "a");

  await expect.poll(() => api.calls[0]?.headers.authorization).toBe("Bearer value");
});

test("a sink's missing secret holds its letters, and not the events", async ({
  mesh,
  user,
  service,
}) => {
  const [api, sink] = [await service(({ id }) => (id === "bad" ? 400 : 202)), await service()];
  await user.apply(
    endpoint("sink", sink, bearer("sink-token")),
    ...calling(api, {}, { delivery: { deadLetterSink: { ref: "sink" } } }),
  );

  await user.send("channel/c", "bad", "good");
  await user.drained("channel/c");
  expect((await user.delivering("Subscription", "s")).message).toMatch(/^deadLetterSink: /);
  await mesh.put("sink-token", "value");

  await expect.poll(() => sink.calls[0]?.headers.authorization).toBe("Bearer value");
});

test("each attempt is signed, under one webhook id", async ({ mesh, user, service }) => {
  const secret = `whsec_${randomBytes(24).toString("base64")}`;
  await mesh.put("signing", secret);
  const receiver = await service(({ attempt }) => (attempt === 1 ? 503 : 204));
  const delivery = { retry: 1, backoffDelay: "10ms", format: "json" };
  await user.apply(...calling(receiver, { signingSecret: "signing" }, { delivery }));

  await user.post("channel/c", eventHeaders("a"), '{"id":"é"}');

  await expect.poll(() => receiver.calls).toHaveLength(2);
  for (const { body, headers } of receiver.calls) {
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({ data: { id: "é" } });
    expect(headers["webhook-id"]).toBe(receiver.calls[0].headers["idempotency-key"]);
  }
});

test("a secret's value is in nothing that is stored, logged, shown or passed on", async ({
  defer,
  service,
}) => {
  const data = await scratchFolder(defer);
  const mesh = await startWithSecrets(defer, [
    "--data",
    data,
    "--log-deliveries",
    "--log-level",
    "debug",
  ]);
  const token = `token/${randomBytes(12).toString("hex")}`;
  const key = randomBytes(24).toString("base64");
  await mesh.put("token", token);
  await mesh.put("signing", `whsec_${key}`);
  const api = await service((call) => {
    const quoted = JSON.stringify(call.headers.authorization);
    if (call.id === "refused") return { status: 401, body: `${"x".repeat(750)}${quoted}` };
    if (call.id === "echoed") return { status: 200, body: quoted.replace("/", "\\/") };
    return echo(call, call.id === "carried" ? { "x-request-id": token } : {});
  });
  const [next, sink] = [await service(), await service()];
  const user = new User(mesh.url);
  const delivery = { onNoReply: "wrap", deadLetterSink: at(sink) };
  await user.apply(
    endpoint("api", api, { ...bearer("token"), signingSecret: "signing" }),
    sequence("flow", [{ ref: "api", delivery }, at(next)]),
  );

  await user.send("sequence/flow", "good", "refused", "echoed", "carried");
  await settled(user, "sequence/flow");

  expect(next.ids).toEqual(["good"]);
  expect(next.calls[0].headers).not.toHaveProperty("authorization");
  expect(next.calls[0].headers).not.toHaveProperty("webhook-signature");
  const letters = await user.deadLetters();
  expect(Object.fromEntries(letters.map(({ event, response }) => [event.id, response]))).toEqual({
    refused: `${"x".repeat(750)}"Bearer [secret]"`,
    echoed: 'the answer holds the secret "token"',
    carried: 'the answer holds the secret "token"',
  });
  const shown = [
    await user.must(["get", "subscriptions", "-o", "yaml"]),
    await user.must(["describe", "endpoint/api"]),
    JSON.stringify([next.calls, sink.calls]),
  ];
  await mesh.process.stop();
  const files = (await readdir(data, { recursive: true, withFileTypes: true })).filter((each) =>
    each.isFile(),
  );
  const stored = await Promise.all(
    files.map((file) => readFile(join(file.parentPath, file.name), "latin1")),
  );
  const everything = [...shown, ...stored, mesh.process.stderr].join("\n");
  expect(stored.join()).toContain("Bearer ");
  expect(everything).not.toContain(token.slice("token/".length));
  expect(everything).not.toContain(key);
});

test("CACerts is trusted for its own destination, and for no other", async ({ user, defer }) => {
  const files = await makeCertificates(defer);
  const [ca, cert, key] = await Promise.all(
    [files.ca, files.server.cert, files.server.key].map((file) => readFile(file, "utf8")),
  );
  const paths: string[] = [];
  const server = createServer({ cert, key }, (request, response) => {
    paths.push(request.url!);
    response.writeHead(202).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  const url = `https://127.0.0.1:${server.address().port}`;
  await user.apply(
    channel("c"),
    subscription("trusting", "c", { uri: `${url}/trusting`, CACerts: ca }),
    subscription("plain", "c", { uri: `${url}/plain` }),
  );

  await user.send("channel/c", "a");
  await user.drained("channel/c");

  expect(paths).toEqual(["/trusting"]);
  expect(await user.deadLetters()).toMatchObject([
    { subscription: "plain", reason: "network", response: expect.stringContaining("certificate") },
  ]);
});
