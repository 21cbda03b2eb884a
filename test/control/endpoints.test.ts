import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { scratchFile } from "../harness/configured-nats.ts";
import { create, isReady, request } from "../harness/control.ts";
import {
  endpoint,
  millrace,
  replying,
  scratchFolder,
  sequence,
  startUp,
  test,
  User,
} from "../harness/index.ts";
import { refusedStart } from "../harness/refused-start.ts";

const INTO_THE_MESH = `apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: orders }
spec:
  steps:
    - name: ship
      subscriber:
        uri: nats:shop.channels.default.paid
`;

const inNamespace = (namespace, manifest) => ({
  ...manifest,
  metadata: { ...manifest.metadata, namespace },
});

test("a subject under the mesh's own prefix is refused by every route", async ({ defer }) => {
  const user = new User((await startUp(defer, ["--prefix", "shop"])).url);
  const file = await scratchFile(defer, "flow.yaml", INTO_THE_MESH);

  const runs = await Promise.all([
    user.cli(["apply", "-f", file]),
    millrace(["validate", "-f", file], { env: { MILLRACE_PREFIX: "shop" } }),
    refusedStart(defer, ["up", "--ephemeral", "--nats-port", "0", "--prefix", "shop", "-f", file]),
  ]);
  for (const { code, stderr } of runs) {
    expect(code).toBe(1);
    expect(stderr).toMatch(/flow\.yaml:8:9: spec\.steps\[0\]\.uri .* own prefix "shop"/);
  }
  expect(await user.get("Sequence", "orders")).toMatchObject({ code: 404 });

  await create(user, endpoint("ship", { url: "nats:millrace.ship" }));
  const spec = { url: "nats:shop.actors" };
  for (const [method, name, body] of [
    ["POST", "", endpoint("pack", spec)],
    ["PUT", "ship", endpoint("ship", spec)],
    ["PATCH", "ship", { spec }],
  ]) {
    expect(await request(method, user.resourceUrl("Endpoint", name), body)).toMatchObject({
      status: 422,
      body: { details: { causes: [{ field: "spec.url" }] } },
    });
  }
  expect((await user.get("Endpoint", "ship")).spec).toEqual({ url: "nats:millrace.ship" });
});

test("--endpoint wins over the files, in their namespace and under --watch", async ({
  defer,
  service,
}) => {
  const [step, inFile] = [await service(replying), await service()];
  const manifests = (shop) =>
    JSON.stringify(
      [
        sequence("orders", [{ ref: "check" }, { ref: "charge" }]),
        { ...endpoint("charge", inFile), spec: { url: inFile.url, headers: { "X-Shop": shop } } },
      ].map((manifest) => inNamespace("shop", manifest)),
    );
  const file = await scratchFile(defer, "flow.yaml", manifests("north"));
  const flags = [`check=${step.url}/check`, `charge=${step.url}/charge`, "till/spare=nats:spare"];
  const args = ["-f", file, "--watch", ...flags.flatMap((flag) => ["--endpoint", flag])];
  const server = await startUp(defer, args);
  const user = new User(server.url, "shop");
  const charge = async () => (await user.get("Endpoint", "charge")).spec;

  await user.send("sequence/orders", "e1");
  await expect.poll(() => step.calls.map(({ path }) => path)).toEqual(["/check", "/charge"]);
  expect(await charge()).toEqual({ url: `${step.url}/charge`, headers: { "X-Shop": "north" } });
  expect(server.process.stderr).toContain("endpoint/spare in till, which the files do not use");

  await writeFile(file, manifests("south"));
  await expect.poll(charge).toEqual({ url: `${step.url}/charge`, headers: { "X-Shop": "south" } });
  expect(inFile.calls).toEqual([]);
});

test("with no files, --endpoint moves a stored Endpoint before the server is ready", async ({
  defer,
  service,
}) => {
  const step = await service();
  const data = ["--data", await scratchFolder(defer)];
  const headers = { "X-Shop": "north" };
  const first = await startUp(defer, data);
  await new User(first.url).apply(sequence("orders", [{ ref: "charge" }]), {
    ...endpoint("charge", step),
    spec: { url: `${step.url}/old`, headers },
  });
  await first.process.stop();

  const env = { MILLRACE_ENDPOINT: `charge=${step.url}/new ship=nats:ship` };
  const user = new User((await startUp(defer, data, { env })).url);
  await user.send("sequence/orders", "e1");

  await expect.poll(() => step.calls.map(({ path }) => path)).toEqual(["/new"]);
  expect((await user.get("Endpoint", "charge")).spec.headers).toEqual(headers);
  expect((await user.get("Endpoint", "ship")).spec).toEqual({ url: "nats:ship" });
});

test("--service-url finds what has no Endpoint, until a restart changes or drops it", async ({
  defer,
  service,
}) => {
  const step = await service(replying);
  const data = ["--data", await scratchFolder(defer)];
  const template = (version) => `${step.url}/${version}/{namespace}/{name}`;
  async function pathsOf(user, id) {
    await expect.poll(async () => isReady(await user.get("Sequence", "orders"))).toBe(true);
    await user.send("sequence/orders", id);
    const calls = () => step.calls.filter((call) => call.id === id);
    await expect.poll(calls).toHaveLength(3);
    return calls().map(({ path }) => path);
  }

  const first = await startUp(defer, [...data, "--service-url", template("v1")]);
  const user = new User(first.url);
  const steps = [{ ref: "check" }, { uri: "http://pack.shop.svc.cluster.local" }, { ref: "ship" }];
  await create(user, endpoint("ship", { url: `${step.url}/own` }));
  await create(user, sequence("orders", steps));
  expect(await pathsOf(user, "e1")).toEqual(["/v1/default/check", "/v1/shop/pack", "/own"]);
  await user.drained("sequence/orders");
  await first.process.stop();

  const second = await startUp(defer, data, { env: { MILLRACE_SERVICE_URL: template("v2") } });
  user.url = second.url;
  expect(await pathsOf(user, "e2")).toEqual(["/v2/default/check", "/v2/shop/pack", "/own"]);
  // With the template gone, a waiting event would be sent to the cluster's host name itself.
  await user.drained("sequence/orders");
  await second.process.stop();

  user.url = (await startUp(defer, data)).url;
  expect(isReady(await user.get("Sequence", "orders"))).toBe(false);
  await expect
    .poll(() => user.ready("Sequence", "orders"))
    .toMatchObject({ message: expect.stringMatching(/"check" is, .*--endpoint or --service-url/) });
});

test("a mistake in these flags stops the start", async ({ defer }) => {
  const file = await scratchFile(defer, "token", "");
  const up = ["up", "--ephemeral", "--nats-port", "0"];
  const cases = [
    [[...up, "--secrets", join(file, "../absent")], 1, /--secrets .*absent: there is no such/],
    [[...up, "--secrets", file], 1, /--secrets .*token: it must be a folder/],
    [[...up, "--endpoint", "charge=localhost:9000"], 2, /--endpoint charge: .* needs its scheme/],
    [[...up, "--service-url", "http://{service}"], 2, /--service-url .* only placeholders/],
    [["serve", "channel", "--endpoint", "a=nats:b"], 2, /only the gateway takes --endpoint/],
  ];
  const runs = await Promise.all(cases.map(([args]) => refusedStart(defer, args)));

  expect(runs).toEqual(
    cases.map(([, code, why]) => ({ code, stderr: expect.stringMatching(why) })),
  );
});
