import { expect } from "vitest";
import {
  broker,
  channel,
  endpoint,
  millrace,
  ref,
  sequence,
  test,
  trigger,
} from "../harness/index.ts";

/** No event is sent in these tests, so nothing is ever called. */
const SERVICE = { url: "http://127.0.0.1:1" };

const FLOW = `apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: orders }
spec:
  steps:
    - ref: stock
`;
const SKIPPED = "---\napiVersion: apps/v1\nkind: Deployment\nmetadata: { name: web }\n";
const UNRESOLVED = /^<stdin>:6:7: warning: spec.steps\[0\] does not resolve: .*"stock"/m;

const labelled = (manifest) => ({
  ...manifest,
  metadata: { ...manifest.metadata, labels: { app: "shop" } },
});
const targetsIn = (listed) => listed.map(({ target }) => target);
const failureOf = (attempt) => attempt.then(() => undefined).catch((error) => error);
const waitingFlow = (name: string) =>
  sequence(name, [
    { name: "approval", waitFor: { broker: "office", type: "t", key: "id", timeout: "1h" } },
  ]);

test("validate --strict fails on a skipped kind and on a reference that the files lack", async () => {
  const validate = (stdin: string, ...flags: string[]) =>
    millrace(["validate", "-f", "-", ...flags], { stdin });

  const [lenient, strict, served] = await Promise.all([
    validate(FLOW + SKIPPED),
    validate(FLOW + SKIPPED, "--strict"),
    validate(FLOW, "--strict", "--service-url", "http://{name}:8080"),
  ]);

  expect(lenient).toMatchObject({ code: 0, stderr: expect.not.stringMatching(UNRESOLVED) });
  expect(strict).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(UNRESOLVED) });
  expect(strict.stderr).toMatch(/^<stdin>:8:1: skipped Deployment.*with 2 warnings/s);
  expect(served).toMatchObject({ code: 0, stderr: "" });
});

test("a dry run warns of a reference, and --strict stores nothing until it resolves", async ({
  user,
}) => {
  const apply = (...flags: string[]) => user.cli(["apply", "-f", "-", ...flags], { stdin: FLOW });
  const stderr = expect.stringMatching(UNRESOLVED);
  const stdout = expect.stringContaining("would be created");

  expect(
    await Promise.all([apply("--dry-run"), apply("--dry-run", "--strict"), apply("--strict")]),
  ).toEqual([
    { code: 0, stdout, stderr },
    { code: 1, stdout, stderr },
    { code: 1, stdout: "", stderr },
  ]);
  expect(await (await user.library()).list()).toEqual([]);

  await user.apply(labelled(endpoint("stock", SERVICE)));
  expect(await apply("--strict", "--prune", "-l", "app=shop")).toEqual({
    code: 1,
    stdout: "",
    stderr,
  });
  expect(await apply("--strict", "--wait")).toMatchObject({ code: 0, stderr: "" });
  expect(await user.ready("Sequence", "orders")).toMatchObject({ status: "True" });
});

test("the library's strict apply refuses what its dry run warns of", async ({ user }) => {
  const client = await user.library();
  await user.apply(broker("hub"), labelled(trigger("only", "hub", { uri: SERVICE.url })));
  const files = [{ yaml: FLOW + SKIPPED }, { objects: [broker("hub")] }];

  const { warnings } = await client.apply(files, { dryRun: true, prune: "app=shop" });
  const failure = await failureOf(client.apply(files, { strict: true, prune: "app=shop" }));

  expect(warnings).toMatchObject([
    { file: "<yaml>", line: 8, message: expect.stringContaining("skipped") },
    { file: "<yaml>", line: 6, message: expect.stringContaining("does not resolve") },
    { file: "<objects[0]>", message: expect.stringContaining("has no Trigger") },
  ]);
  expect(failure).toMatchObject({ name: "ManifestError", diagnostics: warnings });
  expect(targetsIn(await client.list()).toSorted()).toEqual(["broker/hub", "trigger/only"]);
});

test("the library prunes, unless events are undelivered or the selector is unsound", async ({
  user,
}) => {
  const client = await user.library();
  const old = labelled(sequence("old", [{ uri: SERVICE.url }]));
  await user.apply(old, labelled(endpoint("old", SERVICE)), channel("theirs"));
  await client.pause("sequence/old");
  await user.send("sequence/old", "a");
  const files = { objects: [labelled(channel("new"))] };
  const prune = "app=shop";

  for (const options of [{ prune: true }, { prune: "" }, { prune: null }, { strict: "yes" }]) {
    expect(await failureOf(client.apply(files, options))).toMatchObject({ name: "ArgumentError" });
  }
  expect(await failureOf(client.apply(files, { prune }))).toMatchObject({ status: 409 });
  const preview = await client.apply(files, { prune, force: true, dryRun: true });
  expect(targetsIn(await client.list()).toSorted()).toEqual([
    "channel/theirs",
    "endpoint/old",
    "sequence/old",
  ]);

  const { pruned } = await client.apply(files, { prune, force: true, wait: false });
  expect(targetsIn(pruned.deleted)).toEqual(["sequence/old", "endpoint/old"]);
  expect(preview.pruned).toEqual(pruned);
  expect(targetsIn(await client.list()).toSorted()).toEqual(["channel/new", "channel/theirs"]);
});

test("the library deletes by file, all or nothing, and says what is left waiting", async ({
  user,
}) => {
  const client = await user.library();
  const objects = [endpoint("stock", SERVICE), sequence("flow", [{ ref: "stock" }])];
  await user.apply(...objects, sequence("other", [{ ref: "stock" }]));
  await client.pause("sequence/flow");
  await user.send("sequence/flow", "a");

  expect(await failureOf(client.delete({ objects }))).toMatchObject({ status: 409 });
  expect(await failureOf(client.delete([{ objects }, { yaml: "kind: [" }]))).toMatchObject({
    name: "ManifestError",
    message: expect.stringContaining("none of them is deleted"),
  });
  expect(await client.list()).toHaveLength(3);

  const { deleted, warnings } = await client.delete({ objects }, { force: true });
  expect(targetsIn(deleted)).toEqual(["sequence/flow", "endpoint/stock"]);
  expect(warnings).toEqual([expect.stringMatching(/^sequence\/other .*refers to endpoint\/stock/)]);
  expect(await client.delete({ objects })).toEqual({ deleted: [], warnings: [] });
});

test("deleting a Broker warns of the flows that wait on it or send to it", async ({ user }) => {
  await user.apply(
    broker("office"),
    trigger("own", "office", { uri: SERVICE.url }),
    waitingFlow("waits"),
    sequence("sends", [ref("Broker", "office")]),
  );

  const { code, stderr } = await user.cli(["delete", "broker/office"]);

  expect(code).toBe(0);
  expect(stderr.match(/(?<=^warning: )\S+(?=.* still refers to it)/gm)?.toSorted()).toEqual([
    "sequence/sends",
    "sequence/waits",
  ]);
});
