import { once } from "node:events";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { KIND_SPELLINGS } from "@millrace/model";
import { expect } from "vitest";
import { create, isReady, replace, request, watch } from "../harness/control.ts";
import {
  at,
  channel,
  endpoint,
  Process,
  sequence,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const failure = (code, reason, words = "") => ({
  status: code,
  body: {
    apiVersion: "v1",
    kind: "Status",
    status: "Failure",
    code,
    reason,
    message: expect.stringContaining(words),
  },
});

const namesIn = ({ items }) => items.map(({ metadata }) => metadata.name);

/** Endpoints have no actor, so their versions change only when a test changes them. */
const place = (name, path = "") => endpoint(name, { url: `http://127.0.0.1:9/${path}` });

test("a resource is created, read, replaced and deleted", async ({ user }) => {
  const url = user.resourceUrl("Channel", "c");

  const created = await create(user, channel("c"));
  expect(created).toMatchObject({ apiVersion: "messaging.knative.dev/v1", kind: "Channel" });
  expect(created.metadata).toEqual({
    name: "c",
    namespace: user.namespace,
    uid: expect.stringMatching(/^[0-9a-f-]{36}$/),
    generation: 1,
    resourceVersion: expect.stringMatching(/^\d+$/),
    creationTimestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
  });

  await expect.poll(async () => isReady(await user.get("Channel", "c"))).toBe(true);
  const read = await user.get("Channel", "c");
  expect(read.status.address).toEqual({
    url: user.addressOf("channel/c"),
    subject: user.subjectOf("channel/c"),
  });

  const spec = { delivery: { retry: 2 } };
  const replaced = await replace(user, { ...read, spec });
  expect(replaced).toMatchObject({ metadata: { uid: created.metadata.uid, generation: 2 }, spec });

  expect((await request("DELETE", url)).status).toBeLessThan(300);
  await expect.poll(() => request("GET", url)).toMatchObject(failure(404, "NotFound", "channel/c"));
});

test("a list holds one namespace, or all of them, in order", async ({ user }) => {
  const other = new User(user.url, `${user.namespace}-other`);
  await create(user, place("b"));
  await create(user, place("a"));
  const { metadata } = await create(other, place("c"));

  const { body } = await request("GET", user.resourceUrl("Endpoint"));
  expect(body).toMatchObject({ apiVersion: "millrace.dev/v1", kind: "EndpointList" });
  expect(Number(body.metadata.resourceVersion)).toBeGreaterThanOrEqual(+metadata.resourceVersion);
  expect(namesIn(body)).toEqual(["a", "b"]);

  const { items } = (await request("GET", `${user.url}/apis/millrace.dev/v1/endpoints`)).body;
  const ours = items.filter((item) => item.metadata.namespace.startsWith(user.namespace));
  expect(namesIn({ items: ours })).toEqual(["a", "b", "c"]);
  expect((await request("GET", user.resourceUrl("Parallel"))).body.items).toEqual([]);
});

test("a patch merges objects, replaces lists, and removes with null", async ({ user, service }) => {
  const [before, after] = [await service(), await service()];
  const flow = sequence("flow", [{ ...at(before), name: "old" }], {
    delivery: { retry: 1, backoffPolicy: "linear" },
  });
  await create(user, { ...flow, metadata: { name: "flow", labels: { a: "1", b: "2" } } });

  const { status, body } = await request("PATCH", user.resourceUrl("Sequence", "flow"), {
    metadata: { labels: { a: null, c: "3" } },
    spec: { delivery: { retry: null, format: "json" }, steps: [at(after)] },
  });

  expect([status, body.metadata.generation]).toEqual([200, 2]);
  expect(body.metadata.labels).toEqual({ b: "2", c: "3" });
  expect(body.spec).toEqual({
    delivery: { backoffPolicy: "linear", format: "json" },
    steps: [at(after)],
  });
});

test("a client cannot write a status, or the server's metadata", async ({ user }) => {
  const held = subscription("s", "c", { ref: "nowhere" });
  const status = { observedGeneration: 9, conditions: [{ type: "Ready", status: "True" }] };
  const metadata = { name: "s", generation: 9, deletionTimestamp: "2020-01-01T00:00:00Z" };

  const created = await create(user, { ...held, metadata: { ...metadata, uid: "mine" }, status });
  const patched = await request("PATCH", user.resourceUrl("Subscription", "s"), {
    metadata,
    status,
  });

  for (const stored of [created, patched.body]) {
    expect(isReady(stored)).toBe(false);
    expect(stored.metadata).toMatchObject({
      generation: 1,
      uid: expect.not.stringMatching("mine"),
    });
    expect(stored.metadata.deletionTimestamp).toBeUndefined();
  }
});

test("a write that rests on an earlier read is a conflict", async ({ user }) => {
  const url = user.resourceUrl("Endpoint", "e");
  const first = await create(user, place("e"));
  const second = await replace(user, { ...first, spec: place("e", "second").spec });
  const { resourceVersion, uid } = first.metadata;
  const conflict = failure(409, "Conflict", "read it again");

  expect(await request("POST", user.resourceUrl("Endpoint"), place("e"))).toMatchObject(
    failure(409, "AlreadyExists", "endpoint/e"),
  );
  expect(await request("PUT", url, first)).toMatchObject(conflict);
  expect(await request("PATCH", url, { metadata: { resourceVersion } })).toMatchObject(conflict);
  expect(await request("DELETE", url, { preconditions: { resourceVersion } })).toMatchObject(
    conflict,
  );
  expect(await user.get("Endpoint", "e")).toEqual(second);

  await request("DELETE", url);
  await create(user, place("e"));
  expect(await request("PATCH", url, { metadata: { uid } })).toMatchObject(conflict);
  expect(await request("DELETE", url, { preconditions: { uid } })).toMatchObject(conflict);
});

test("of many who create one name at once, one succeeds", async ({ user }) => {
  const answers = await Promise.all(
    Array.from({ length: 6 }, () => request("POST", user.resourceUrl("Channel"), channel("c"))),
  );

  const reasons = answers.map(({ body }) => String(body.reason ?? "Created"));
  expect(reasons.toSorted()).toEqual([...Array(5).fill("AlreadyExists"), "Created"]);
});

test("a dry run answers as the real request would, and changes nothing", async ({ user }) => {
  const url = user.resourceUrl("Endpoint", "e");
  const stored = await create(user, place("e"));

  const answers = [
    await request("POST", `${user.resourceUrl("Endpoint")}?dryRun=All`, place("new")),
    await request("PUT", `${url}?dryRun=All`, place("e", "changed")),
    await request("DELETE", `${url}?dryRun=All`),
    await request("DELETE", url, { kind: "DeleteOptions", dryRun: ["All"] }),
    await request("DELETE", `${url}?dryRun=false`),
  ];

  expect(answers.map(({ status }) => status)).toEqual([201, 200, 200, 200, 400]);
  expect((await request("GET", user.resourceUrl("Endpoint"))).body.items).toEqual([stored]);
});

test("every refusal is a Status that names its cause", async ({ user }) => {
  await create(user, channel("c"));
  const [many, one] = [user.resourceUrl("Channel"), user.resourceUrl("Channel", "c")];
  const missing = user.resourceUrl("Channel", "missing");
  const elsewhere = { ...channel("c"), metadata: { name: "c", namespace: "elsewhere" } };
  const misspelt = channel("d", { delivery: { retyr: 1 } });
  const notFound = failure(404, "NotFound", "channel/missing");

  const cases = [
    [["GET", missing], notFound],
    [["PUT", missing, channel("missing")], notFound],
    [["PATCH", missing, {}], notFound],
    [["DELETE", missing], notFound],
    [["GET", many.replace("channels", "canals")], failure(404, "NotFound", "canals")],
    [["GET", many.replace("/v1/", "/v2/")], failure(404, "NotFound", "v2")],
    [["GET", `${user.url}/nothing`], failure(404, "NotFound")],
    [["POST", one, channel("c")], failure(405, "MethodNotAllowed", "POST")],
    [["DELETE", many], failure(405, "MethodNotAllowed", "DELETE")],
    [["POST", many, "{"], failure(400, "BadRequest", "not JSON")],
    [["POST", many, "null"], failure(422, "Invalid", "mapping")],
    [["POST", many, place("e")], failure(400, "BadRequest", "kind")],
    [["POST", many, elsewhere], failure(400, "BadRequest", "namespace")],
    [["PUT", one, channel("d")], failure(400, "BadRequest", "name")],
    [["POST", many, channel("Capital")], failure(422, "Invalid", "metadata.name")],
    [["POST", many, misspelt], failure(422, "Invalid", 'did you mean "retry"')],
    [["PATCH", one, { spec: { delivery: { retry: -1 } } }], failure(422, "Invalid", "retry")],
    [["PATCH", one, "a: b", "application/yaml"], failure(415, "UnsupportedMediaType")],
    [["DELETE", one, { propagationPolicy: "Orphan" }], failure(400, "BadRequest", "--cascade")],
    [["GET", `${many}?watch=true&timeoutSeconds=-1`], failure(400, "BadRequest", "timeoutSeconds")],
    [["GET", `${one}/status`], failure(404, "NotFound", "Kubernetes' API")],
    [["GET", `${user.url}/apis/apps`], failure(404, "NotFound", "apps")],
    [["GET", `${user.url}/openapi/v3/apis/millrace.dev/v2`], failure(404, "NotFound", "v2")],
    [["POST", `${user.url}/api/v1/namespaces`, {}], failure(405, "MethodNotAllowed", "use any")],
    [
      ["GET", `${many}?watch=true&resourceVersion=x`],
      failure(400, "BadRequest", "resourceVersion"),
    ],
  ];

  for (const [call, expected] of cases) {
    expect([call, await request(...call)]).toMatchObject([call, expected]);
  }
  expect((await request("POST", many, misspelt)).body.details.causes).toMatchObject([
    { field: "spec.delivery.retyr" },
  ]);
  expect((await request("GET", many)).body.items).toMatchObject([{ metadata: { generation: 1 } }]);
});

test("a name that only looks like another's finds nothing", async ({ user }) => {
  await create(user, place("a.b"));

  for (const method of ["GET", "DELETE"]) {
    const answer = await request(method, user.resourceUrl("Endpoint", "a_b"));
    expect(answer).toMatchObject(failure(404, "NotFound"));
  }
});

test.for([
  ["v1alpha1", "kafkachannels", "KafkaChannel"],
  ["v1beta1", "natsjetstreamchannels", "NatsJetStreamChannel"],
  ["v1", "inmemorychannels", "InMemoryChannel"],
])("%s %s are Channels under another name", async ([version, plural, kind], { user }) => {
  const apiVersion = `messaging.knative.dev/${version}`;
  const many = `${user.url}/apis/${apiVersion}/namespaces/${user.namespace}/${plural}`;

  const { body } = await request("POST", many, { apiVersion, kind, metadata: { name: "c" } });
  const patched = await request("PATCH", `${many}/c`, { spec: { delivery: { retry: 1 } } });

  expect(body).toMatchObject({ apiVersion, kind });
  expect(patched.body).toMatchObject({ apiVersion, kind, metadata: { generation: 2 } });
  expect((await request("GET", many)).body).toMatchObject({
    apiVersion,
    kind: `${kind}List`,
    items: [{ apiVersion, kind }],
  });
  expect(await user.get("Channel", "c")).toMatchObject({
    apiVersion: "messaging.knative.dev/v1",
    kind: "Channel",
    metadata: { uid: body.metadata.uid },
  });
});

test("warnings come as Warning headers", async ({ user, service }) => {
  const uri = (await service()).url.replace("http://", "");
  const [many, one] = [user.resourceUrl("Sequence"), user.resourceUrl("Sequence", "flow")];

  const warned = [
    await request("POST", many, sequence("flow", [{ uri }])),
    await request("PUT", one, sequence("flow", [{ uri: `${uri}/größe✓` }])),
    await request("PATCH", one, { spec: { reply: { uri } } }),
  ];
  const quiet = await request("PATCH", one, { spec: { delivery: { retry: 1 } } });

  for (const { headers } of warned) {
    expect(headers.get("warning")).toMatch(/^299 - "spec\.\S+\.uri .*http:\/\/.*"$/);
  }
  expect([quiet.status, quiet.headers.get("warning")]).toEqual([200, null]);
});

const told = ({ type, object }) => `${type} ${object.metadata.name}`;

test("a watch tells what there is, then each change within its scope", async ({ user, defer }) => {
  await create(user, place("a"));
  const all = await watch(defer, user.resourceUrl("Endpoint"));
  const one = await watch(defer, user.resourceUrl("Endpoint", "b"));
  expect(told(await all.next())).toBe("ADDED a");

  await create(new User(user.url, `${user.namespace}-other`), place("b"));
  await create(user, channel("b"));
  const changed = await replace(user, place("a", "changed"));
  expect(await all.next()).toEqual({ type: "MODIFIED", object: changed });

  const added = await create(user, place("b"));
  for (const each of [all, one])
    expect(await each.next()).toEqual({ type: "ADDED", object: added });

  await request("DELETE", user.resourceUrl("Endpoint", "b"));
  for (const each of [all, one]) expect(told(await each.next())).toBe("DELETED b");
});

test("a watch from a resourceVersion tells only what came after it", async ({ user, defer }) => {
  const many = user.resourceUrl("Endpoint");
  for (const name of ["kept", "changed", "deleted"]) await create(user, place(name));
  const { resourceVersion } = (await request("GET", many)).body.metadata;
  await replace(user, place("changed", "again"));
  await request("DELETE", `${many}/deleted`);
  await create(user, place("added"));

  const changes = await watch(defer, many, resourceVersion);
  const missed = [await changes.next(), await changes.next(), await changes.next()];
  await create(user, place("marker"));

  expect(missed.map(told)).toEqual(["MODIFIED changed", "DELETED deleted", "ADDED added"]);
  expect(told(await changes.next())).toBe("ADDED marker");
});

test("a watch that is cut anywhere misses nothing by going on from its last event", async ({
  user,
  defer,
}) => {
  const many = user.resourceUrl("Endpoint");
  for (const name of ["y", "x"]) await create(user, place(name));
  const { resourceVersion } = (await request("GET", many)).body.metadata;
  await create(user, place("c"));
  await request("DELETE", `${many}/y`);
  await create(user, place("b"));
  await request("DELETE", `${many}/x`);
  await create(user, place("a"));

  const expected = new Set(["ADDED c", "DELETED y", "ADDED b", "DELETED x", "ADDED a"]);

  const first = await watch(defer, many, resourceVersion);
  const beforeCut = [];
  while (beforeCut.length < expected.size - 1) {
    beforeCut.push(await first.next());
    const heard = new Set(beforeCut.map(told));
    const second = await watch(defer, many, beforeCut.at(-1).object.metadata.resourceVersion);
    while (!heard.has("ADDED a")) heard.add(told(await second.next()));
    expect(heard).toEqual(expected);
  }
});

const versionNow = async (url) => (await request("GET", url)).body.metadata.resourceVersion;

/** A whole watch, which `timeoutSeconds` or an error must end. */
async function watchToEnd(url, query) {
  const lines = await (await fetch(`${url}?watch=true&${query}`)).text();
  return lines
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("a resumed watch tells exactly what entered and left it", async ({ user, defer }) => {
  const many = user.resourceUrl("Endpoint");
  const labelled = (name, app) => ({ ...place(name), metadata: { name, labels: { app } } });
  const reborn = await create(user, labelled("reborn", "shop"));
  for (const name of ["leaves", "relabelled"]) await create(user, labelled(name, "shop"));
  for (const name of ["enters", "outside"]) await create(user, labelled(name, "bank"));
  const since = await versionNow(many);

  await request("DELETE", `${many}/reborn`);
  const deletedAt = await versionNow(many);
  await create(user, labelled("reborn", "shop"));
  await replace(user, labelled("leaves", "bank"));
  await replace(user, labelled("enters", "shop"));
  await request("PATCH", `${many}/relabelled`, { metadata: { labels: { more: "x" } } });
  await request("DELETE", `${many}/outside`);
  await create(user, labelled("fleeting", "shop"));
  await request("DELETE", `${many}/fleeting`);
  await create(user, labelled("last", "shop"));

  const changes = await watch(defer, `${many}?labelSelector=app=shop`, since);
  const events = [await changes.next()];
  while (told(events.at(-1)) !== "ADDED last") events.push(await changes.next());

  expect(events.map(told)).toEqual([
    "DELETED reborn",
    "ADDED reborn",
    "DELETED leaves",
    "ADDED enters",
    "MODIFIED relabelled",
    "ADDED last",
  ]);
  const { metadata, spec } = events[0].object;
  expect([metadata.uid, spec]).toEqual([reborn.metadata.uid, reborn.spec]);
  expect(+metadata.resourceVersion).toBeGreaterThan(+since);
  expect(+metadata.resourceVersion).toBeLessThanOrEqual(+deletedAt);
});

test("a resumed watch tells of a flow whose parts have changed", async ({ user, defer }) => {
  const many = user.resourceUrl("Sequence");
  await user.apply(place("e"), sequence("flow", [{ ref: "e" }]));
  const since = await versionNow(many);
  await user.apply(place("e", "moved"));

  const { type, object } = await (await watch(defer, many, since)).next();

  expect([type, isReady(object)]).toEqual(["MODIFIED", true]);
});

test("a watch from a version that is forgotten, or yet to come, gets a 410", async ({ user }) => {
  const many = user.resourceUrl("Endpoint");
  const forgotten = await versionNow(many);
  // Each new label keeps one former state, and 8 MiB of those are kept.
  const annotations = { padding: "x".repeat(250_000) };
  await create(user, { ...place("large"), metadata: { name: "large", annotations } });
  for (let turn = 0; turn < 35; turn++) {
    await request("PATCH", `${many}/large`, { metadata: { labels: { turn: `${turn}` } } });
  }

  for (const since of [forgotten, "999999999"]) {
    expect(await watchToEnd(many, `resourceVersion=${since}`)).toEqual([
      { type: "ERROR", object: failure(410, "Expired", "list again").body },
    ]);
  }
});

test("a watch marks the end of its initial events, and where it timed out", async ({ user }) => {
  const many = user.resourceUrl("Endpoint");
  const { resourceVersion } = (await create(user, place("a"))).metadata;
  const query = `resourceVersion=${resourceVersion}&timeoutSeconds=1&allowWatchBookmarks=true`;

  const [listing, quiet] = await Promise.all([
    watchToEnd(many, `${query}&sendInitialEvents=true&resourceVersionMatch=NotOlderThan`),
    watchToEnd(many, "timeoutSeconds=1&allowWatchBookmarks=true&sendInitialEvents=false"),
  ]);

  expect(listing.map(({ type }) => type)).toEqual(["ADDED", "BOOKMARK", "BOOKMARK"]);
  expect(listing[1].object).toMatchObject({
    apiVersion: "millrace.dev/v1",
    kind: "Endpoint",
    metadata: { annotations: { "k8s.io/initial-events-end": "true" } },
  });
  expect(listing[2].object.metadata.annotations).toBeUndefined();
  expect(+listing[2].object.metadata.resourceVersion).toBeGreaterThanOrEqual(+resourceVersion);
  expect(quiet.map(({ type }) => type)).toEqual(["BOOKMARK"]);
});

test.for(KIND_SPELLINGS)("$spelling is in discovery and in OpenAPI", async (each, { user }) => {
  const { group, version, plural, spelling: kind, shortNames } = each;
  const get = async (path) => (await request("GET", user.url + path)).body;
  const gvk = { group, version, kind };

  const { groups } = await get("/apis");
  const { versions } = groups.find(({ name }) => name === group);
  const { groupVersion } = versions.find((listed) => listed.version === version);
  const { resources } = await get(`/apis/${groupVersion}`);
  const link = (await get("/openapi/v3")).paths[`apis/${groupVersion}`];
  const { paths, components } = await get(link.serverRelativeURL);
  const { put, patch } = paths[`/apis/${groupVersion}/namespaces/{namespace}/${plural}/{name}`];
  const { $ref } = put.requestBody.content["application/json"].schema;

  expect(resources).toContainEqual(expect.objectContaining({ name: plural, kind, shortNames }));
  expect(patch.parameters).toContainEqual(expect.objectContaining({ name: "fieldValidation" }));
  expect(components.schemas[$ref.split("/").at(-1)]).toMatchObject({
    "x-kubernetes-group-version-kind": [gvk],
    properties: { spec: { type: "object" }, status: { type: "object" } },
  });
});

test("an open watch does not keep the server from stopping", async ({ defer }) => {
  const { url, process } = await startUp(defer, ["--drain-timeout", "1h"]);
  const changes = await watch(defer, new User(url).resourceUrl("Channel"));

  expect(await process.stop()).toBe(0);
  await expect(changes.next()).rejects.toThrow("the watch ended");
});

/** `fetch` would not send a Host of our choosing. */
async function getWith(url, headers) {
  const [response] = await once(get(url, { headers, agent: false }), "response");
  return { status: response.statusCode, text: await text(response) };
}

test("the control API answers only to a Host and an Origin on loopback", async ({ user }) => {
  const url = user.resourceUrl("Channel");
  const foreign = [
    { host: "other.invalid" },
    { host: "127.0.0.1.other.invalid:7070" },
    { origin: "https://other.invalid" },
    { origin: "http://localhost.other.invalid" },
    { origin: "null" },
  ];
  const own = [{ host: "localhost:7070" }, { host: "[::1]" }, { origin: "http://localhost:3000" }];

  for (const headers of foreign) {
    const answer = await getWith(url, headers);
    expect({ ...answer, body: JSON.parse(answer.text) }).toMatchObject(failure(403, "Forbidden"));
  }
  for (const headers of own) expect((await getWith(url, headers)).status).toBe(200);

  const applied = await fetch(`${user.url}/millrace/v1/apply`, {
    method: "POST",
    headers: foreign[2],
    body: JSON.stringify({ manifests: [channel("c")] }),
  });
  expect(applied.status).toBe(403);
});

test("/healthz and /readyz answer any Host, whatever state the resources are in", async ({
  user,
}) => {
  await create(user, sequence("stuck", [{ ref: "nowhere" }]));

  for (const path of ["/healthz", "/readyz"]) {
    const answer = await getWith(user.url + path, { host: "gateway:7070" });
    expect(answer).toEqual({ status: 200, text: "ok\n" });
  }
});

test("with up -f, /readyz waits until the manifests are in effect", async ({ defer, service }) => {
  // It prints its address only once it is ready, so the port is chosen here.
  const [vacated, step] = [await service(), await service()];
  await vacated.stop();
  const { url } = vacated;
  const args = ["up", "--ephemeral", "--nats-port", "0", "--port", new URL(url).port, "-f", "-"];
  const up = new Process(args, { stdin: JSON.stringify(sequence("flow", [{ ref: "e" }])) });
  defer(() => up.stop());

  await up.printed(/waiting for sequence\/flow.*Endpoint/, "stderr");
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  expect((await fetch(`${url}/readyz`)).status).toBe(503);
  expect(up.stdout).toBe("");

  await create(new User(url), endpoint("e", step));
  await up.printed(/is ready[^]*\/sequences\/default\/flow/);
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
});
