import { expect } from "vitest";
import { request } from "../harness/control.ts";
import { endpoint, millrace, pingSource, sequence, startUp, test, User } from "../harness/index.ts";

const KAFKA_SINK = { apiVersion: "eventing.knative.dev/v1alpha1", kind: "KafkaSink", name: "out" };
const fromStdin = (...manifests: object[]) => ({ stdin: JSON.stringify(manifests) });

test("a v1beta2 PingSource in the zone Local ticks into a KafkaSink's Endpoint", async ({
  user,
  service,
}) => {
  const receiver = await service();
  const source = {
    ...pingSource("tick", { ref: KAFKA_SINK, uri: "/topic" }, { timezone: "Local" }),
    apiVersion: "sources.knative.dev/v1beta2",
  };

  const { code, stderr } = await user.cli(
    ["apply", "-f", "-", "--wait"],
    fromStdin(source, endpoint("out", receiver)),
  );

  expect(code).toBe(0);
  expect(stderr).toMatch(/read as UTC/);
  expect(stderr).toMatch(/"KafkaSink", which Millrace does not run/);
  await expect.poll(() => receiver.calls[0]?.path).toBe("/topic");
  const url = user.resourceUrl("PingSource", "tick").replace("/v1/", "/v1beta2/");
  expect(await request("GET", url)).toMatchObject({ status: 200 });
  expect(await request("GET", `${user.url}/apis/sources.knative.dev/v1beta2`)).toMatchObject({
    body: { resources: [{ kind: "PingSource" }] },
  });
});

test("--endpoint finds the namespace in which a ref of another kind uses its name", async ({
  defer,
  service,
}) => {
  const receiver = await service();
  const flow = {
    ...sequence("flow", [{ ref: KAFKA_SINK }]),
    metadata: { name: "flow", namespace: "shop" },
  };
  const mesh = await startUp(
    defer,
    ["-f", "-", "--endpoint", `out=${receiver.url}`],
    fromStdin(flow),
  );

  await new User(mesh.url, "shop").send("sequence/flow", "a");

  await expect.poll(() => receiver.ids).toEqual(["a"]);
});

test.for([["up"], ["validate", "-f", "-"]])("%s refuses --max-steps 256", async (command) => {
  const { code, stderr } = await millrace([...command, "--max-steps", "256"]);

  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining("from 1 to 255") });
});
