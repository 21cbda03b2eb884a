import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { create, replace, request } from "../harness/control.ts";
import {
  at,
  channel,
  echo,
  endpoint,
  ids,
  parallel,
  replying,
  scratchFolder,
  sequence,
  subscription,
  test,
} from "../harness/index.ts";

const PATIENT = { retry: 10_000, backoffDelay: "100ms", backoffMax: "100ms" };

test("50 events that wait for a step all finish after its retry is changed", async ({
  user,
  service,
}) => {
  const [first, second, end] = [await service(replying), await service(() => 503), await service()];
  const flow = (retry) =>
    sequence("flow", [at(first), { ...at(second), delivery: { ...PATIENT, retry } }, at(end)]);
  await user.apply(flow(10_000));
  await user.send("sequence/flow", ...ids(50));
  await expect.poll(() => new Set(second.ids).size).toBe(50);

  await user.apply(flow(20_000));
  second.behaviour = replying;
  await user.drained("sequence/flow");

  expect(first.ids.toSorted()).toEqual(ids(50).toSorted());
  expect(end.ids.toSorted()).toEqual(ids(50).toSorted());
  expect(await user.deadLetters()).toEqual([]);
});

test("a lowered retry applies to events that are being retried", async ({ user, service }) => {
  const step = await service(() => 503);
  await user.apply(sequence("flow", [at(step)], { delivery: PATIENT }));
  await user.send("sequence/flow", "a");
  await expect.poll(() => step.calls.length).toBeGreaterThan(1);

  await user.apply(sequence("flow", [at(step)], { delivery: { ...PATIENT, retry: 1 } }));
  await user.drained("sequence/flow");

  expect(await user.deadLetters()).toMatchObject([{ code: 503, event: { id: "a" } }]);
});

test.for(["sequence", "parallel"])(
  "a changed destination and reply apply to the events that wait in a %s",
  async (kind, { user, service }) => {
    const make = kind === "sequence" ? sequence : parallel;
    const flow = (subscriber, more) => make("flow", [{ subscriber }], more);
    const broken = await service(() => 503);
    const mended = await service((call) => echo(call, { "ce-type": "mended" }));
    const [oldEnd, newEnd] = [await service(), await service()];
    await user.apply(flow(at(broken), { delivery: PATIENT, reply: at(oldEnd) }));
    await user.send(`${kind}/flow`, ...ids(5));
    await expect.poll(() => new Set(broken.ids).size).toBe(5);

    await user.apply(flow(at(mended), { delivery: PATIENT, reply: at(newEnd) }));
    await user.drained(`${kind}/flow`);

    expect([mended.ids.toSorted(), newEnd.ids.toSorted()]).toEqual([ids(5), ids(5)]);
    expect(oldEnd.ids).toEqual([]);
  },
);

test("generation rises only when the spec changes", async ({ user, service }) => {
  const step = await service();
  const flow = sequence("flow", [at(step)]);
  const generations = () =>
    Promise.all([
      user.get("Sequence", "flow"),
      user.get("Subscription", "flow-kn-sequence-0"),
    ]).then((resources) => resources.map(({ metadata }) => metadata.generation));
  const applied = (manifest: object) =>
    user.must(["apply", "-f", "-", "--wait"], { stdin: JSON.stringify(manifest) });
  expect(await applied(flow)).toContain("created");

  const respelled = {
    ...sequence("flow", [{ subscriber: at(step) }]),
    apiVersion: "flows.knative.dev/v1alpha1",
  };
  expect(await applied(respelled)).toContain("unchanged");
  const metadata = { name: "flow", labels: { team: "a" }, annotations: { note: "b" } };
  expect(await applied({ ...flow, metadata })).toContain("configured");
  expect((await user.get("Sequence", "flow")).metadata).toMatchObject(metadata);
  expect(await generations()).toEqual([1, 1]);

  await user.apply(sequence("flow", [at(step)], { delivery: { retry: 1, timeout: "5s" } }));
  const reordered = sequence("flow", [at(step)], { delivery: { timeout: "5s", retry: "1" } });
  expect(await applied(reordered)).toContain("unchanged");
  expect(await generations()).toEqual([2, 2]);
});

test("edits that race each get a generation of their own", async ({ user }) => {
  await create(user, channel("c"));

  const stored = await Promise.all(
    ids(8).map((_, retry) => replace(user, channel("c", { delivery: { retry } }))),
  );

  const generations = stored.map(({ metadata }) => metadata.generation);
  expect(generations.toSorted((a, b) => a - b)).toEqual([2, 3, 4, 5, 6, 7, 8, 9]);
});

test.for(["Channel", "Subscription"])(
  "a flow's %s cannot be edited or deleted",
  async (kind, { user, service }) => {
    await user.apply(sequence("flow", [at(await service())]));
    const name = "flow-kn-sequence-0";
    const url = user.resourceUrl(kind, name);
    const child = await user.get(kind, name);

    const answers = [
      await request("PUT", url, child),
      await request("PATCH", url, { spec: { delivery: { retry: 9 } } }),
      await request("DELETE", url),
      await request("DELETE", `${url}?force=true`),
    ];

    for (const { body } of answers) {
      expect(body).toMatchObject({ code: 403, message: expect.stringContaining("sequence/flow") });
    }
    const { metadata, spec } = await user.get(kind, name);
    expect([metadata.generation, metadata.deletionTimestamp]).toEqual([1, undefined]);
    expect(spec).toEqual(child.spec);
  },
);

test("the names of children cannot be taken, even before their flow exists", async ({
  user,
  service,
}) => {
  const takers = [
    channel("flow-kn-sequence-0"),
    channel("flow-kn-parallel"),
    channel("flow-kn-sequence-1-r2"),
    subscription("flow-kn-parallel-filter-0", "c", at(await service())),
  ];

  for (const taker of takers) {
    const { body } = await request("POST", user.resourceUrl(taker.kind), taker);
    expect(body).toMatchObject({ code: 422, message: expect.stringContaining("their children") });
  }
  const { code, stderr } = await user.cli(["apply", "-f", "-"], { stdin: JSON.stringify(takers) });
  expect([code, stderr.match(/their children/g).length]).toEqual([1, 4]);
});

test("a Subscription's channel cannot change, and the rest of that apply is not stored", async ({
  user,
  service,
  defer,
}) => {
  const [before, after] = [await service(), await service()];
  await user.apply(channel("c"), endpoint("e", before), subscription("s", "c", { ref: "e" }));
  const file = join(await scratchFolder(defer), "move.yaml");
  const lines = [
    JSON.stringify(endpoint("e", after)),
    "---",
    "{ apiVersion: apps/v1, kind: Deployment, metadata: { name: skipped } }",
    "---",
    "apiVersion: messaging.knative.dev/v1",
    "kind: Subscription",
    "metadata: { name: s }",
    "spec:",
    "  subscriber: { ref: e }",
    "  channel:",
    "    apiVersion: messaging.knative.dev/v1",
    "    kind: Channel",
    "    name: other",
    "---",
    JSON.stringify(channel("other")),
  ];
  await writeFile(file, lines.join("\n"));

  const { code, stdout, stderr } = await user.cli(["apply", "-f", file]);

  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(`${file}:13:5: spec.channel cannot change`);
  expect((await user.get("Subscription", "s")).spec.channel.name).toBe("c");
  expect((await user.get("Endpoint", "e")).metadata.generation).toBe(1);
  expect(await user.get("Channel", "other")).toMatchObject({ code: 404 });
});
