import { expect } from "vitest";
import { create, replace, request, watch } from "../harness/control.ts";
import { at, channel, endpoint, sequence, subscription, test, User } from "../harness/index.ts";

const labelled = (manifest, labels: object = { app: "shop" }) => ({
  ...manifest,
  metadata: { ...manifest.metadata, labels },
});

const apply = (user, manifests, ...flags) =>
  user.cli(["apply", "-f", "-", ...flags], { stdin: JSON.stringify(manifests) });
const PRUNE = ["--prune", "-l", "app=shop"];

async function namesOf(user, kind, query = {}) {
  const url = `${user.resourceUrl(kind)}?${String(new URLSearchParams(query))}`;
  return (await request("GET", url)).body.items.map(({ metadata }) => metadata.name).toSorted();
}

test("--dry-run shows the changed fields, and stores nothing", async ({ user, service }) => {
  const receiver = await service();
  const out = (retry) => subscription("out", "in", at(receiver), { delivery: { retry } });
  await user.apply(channel("in"), out(1));
  const before = await user.get("Subscription", "out");

  const files = [channel("in"), labelled(out(5)), channel("new")];
  const { code, stdout } = await apply(user, files, "--dry-run", "--wait");

  expect(code).toBe(0);
  expect(stdout.replaceAll(` in ${user.namespace}`, "").trimEnd().split("\n").toSorted()).toEqual([
    '  metadata.labels: unset -> {"app":"shop"}',
    "  spec.delivery.retry: 1 -> 5",
    "channel/in unchanged",
    "channel/new would be created",
    "subscription/out would be configured",
  ]);
  expect(await user.get("Subscription", "out")).toEqual(before);
  expect(await namesOf(user, "Channel")).toEqual(["in"]);
});

test("--dry-run fails where the apply would", async ({ user, service }) => {
  const receiver = await service();
  await user.store(subscription("out", "in", at(receiver)));

  const moved = await apply(user, [subscription("out", "other", at(receiver))], "--dry-run");

  expect(moved).toMatchObject({ code: 1, stderr: expect.stringContaining("spec.channel") });
});

test("--prune deletes what matches and is not in the files", async ({ user, service }) => {
  const [receiver, neighbour] = [await service(), new User(user.url, `${user.namespace}-next`)];
  const kept = [labelled(channel("kept")), labelled(sequence("flow", [at(receiver)]))];
  await user.apply(
    ...kept,
    labelled(channel("old")),
    labelled(subscription("old", "old", at(receiver))),
    labelled(sequence("old", [at(receiver)])),
    labelled(endpoint("old", receiver)),
    labelled(channel("theirs"), { app: "bank" }),
    channel("bare"),
  );
  await create(neighbour, labelled(channel("old")));
  const before = await namesOf(user, "Channel");
  const surplus = ["sequence/old", "channel/old", "subscription/old", "endpoint/old"];

  const preview = await apply(user, kept, ...PRUNE, "--dry-run");
  expect(preview.stdout.match(/^\S+(?=.* would be deleted$)/gm)).toEqual(surplus);
  expect(await namesOf(user, "Channel")).toEqual(before);

  const { code, stdout } = await apply(user, kept, ...PRUNE, "--wait");
  expect(code).toBe(0);
  expect(stdout.match(/^\S+(?=.* deleted$)/gm)).toEqual(surplus);
  expect(await namesOf(user, "Channel")).toEqual(before.filter((name) => !name.startsWith("old")));
  expect(await namesOf(user, "Endpoint")).toEqual([]);
  expect(await namesOf(neighbour, "Channel")).toEqual(["old"]);
});

test("--prune leaves a flow's children to the flow", async ({ user, service }) => {
  const receiver = await service();
  const flow = sequence("flow", [at(receiver), at(receiver)]);
  await user.apply(flow);

  const { code, stdout } = await apply(user, [flow], "--prune", "-l", "!app");

  expect({ code, stdout }).toEqual({
    code: 0,
    stdout: `sequence/flow in ${user.namespace} unchanged\n`,
  });
  expect(await namesOf(user, "Subscription")).toHaveLength(2);
});

test("--prune changes nothing while events are undelivered, unless forced", async ({
  user,
  service,
}) => {
  const down = await service(() => 503);
  const delivery = { retry: 100, backoffDelay: "1h" };
  await user.apply(
    labelled(sequence("idle", [at(down)])),
    labelled(sequence("stuck", [at(down)], { delivery })),
  );
  await user.send("sequence/stuck", "a", "b");
  const files = [labelled(endpoint("new", down))];

  for (const more of [[], ["--dry-run"]]) {
    const { code, stdout, stderr } = await apply(user, files, ...PRUNE, ...more);
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toMatch(/sequence\/stuck has 2 undelivered events.*--force/);
  }
  expect((await apply(user, files, ...PRUNE, "--force", "--dry-run")).code).toBe(0);
  expect(await namesOf(user, "Sequence")).toEqual(["idle", "stuck"]);
  expect(await namesOf(user, "Endpoint")).toEqual([]);

  expect((await apply(user, files, ...PRUNE, "--force")).code).toBe(0);
  expect(await namesOf(user, "Sequence")).toEqual([]);
  expect(await namesOf(user, "Endpoint")).toEqual(["new"]);
});

test("--prune deletes nothing without a sound selector and sound files", async ({ user }) => {
  await create(user, labelled(channel("old")));

  for (const flags of [["--prune"], ["-l", "app=shop"], ["--prune", "-l", ""]]) {
    expect([flags, (await apply(user, [channel("new")], ...flags)).code]).toEqual([flags, 2]);
  }
  expect((await apply(user, [], ...PRUNE)).code).toBe(1);
  expect((await apply(user, [channel("Not a name")], ...PRUNE)).code).toBe(1);
  expect(await namesOf(user, "Channel")).toEqual(["old"]);
});

test("a list takes labelSelector and fieldSelector", async ({ user }) => {
  await create(user, labelled(channel("a"), { app: "shop", "example.com/tier": "gold" }));
  await create(user, labelled(channel("b"), { app: "bank" }));
  await create(user, channel("c"));

  for (const [query, names] of [
    [{ labelSelector: "" }, "abc"],
    [{ labelSelector: "app=shop" }, "a"],
    [{ labelSelector: "app!=shop" }, "bc"],
    [{ labelSelector: "app" }, "ab"],
    [{ labelSelector: "!app" }, "c"],
    [{ labelSelector: "app in (shop, bank),!example.com/tier" }, "b"],
    [{ labelSelector: "app notin (bank)" }, "ac"],
    [{ fieldSelector: "metadata.name=b" }, "b"],
    [{ fieldSelector: `metadata.name!=b,metadata.namespace==${user.namespace}` }, "ac"],
    [{ fieldSelector: "metadata.namespace=other" }, ""],
    [{ fieldSelector: "metadata.name!=a", labelSelector: "app" }, "b"],
  ]) {
    expect([query, (await namesOf(user, "Channel", query)).join("")]).toEqual([query, names]);
  }
});

test.for([
  "labelSelector=app in shop",
  "labelSelector=a=b&labelSelector=c=d",
  "fieldSelector=spec.delivery=x",
  "fieldSelector=metadata.name",
  "watch=true&fieldSelector=status.phase=Running",
])("%s is refused rather than ignored", async (query, { user }) => {
  const { status, body } = await request("GET", `${user.resourceUrl("Channel")}?${query}`);

  expect(status).toBe(400);
  expect(body.message).toMatch(/^(label|field)Selector /);
});

test("a watch tells of what enters and leaves its selection", async ({ user, defer, service }) => {
  const receiver = await service();
  const named = (name, app) => labelled(endpoint(name, receiver), { app });
  const open = (query) => watch(defer, `${user.resourceUrl("Endpoint")}?${query}`);
  const next = async (watcher) => {
    const { type, object } = await watcher.next();
    return `${type} ${object.metadata.name}`;
  };
  await create(user, named("a", "bank"));
  await create(user, named("b", "shop"));
  const byLabel = await open("labelSelector=app=shop");
  const byName = await open("fieldSelector=metadata.name=c");

  expect(await next(byLabel)).toBe("ADDED b");
  await replace(user, named("a", "shop"));
  expect(await next(byLabel)).toBe("ADDED a");
  await replace(user, named("b", "bank"));
  expect(await next(byLabel)).toBe("DELETED b");
  await create(user, named("c", "bank"));
  expect(await next(byName)).toBe("ADDED c");
  await request("DELETE", user.resourceUrl("Endpoint", "a"));
  expect(await next(byLabel)).toBe("DELETED a");
  await request("DELETE", user.resourceUrl("Endpoint", "c"));
  expect(await next(byName)).toBe("DELETED c");
});

test("a resumed watch keeps to its selection", async ({ user, defer, service }) => {
  const receiver = await service();
  const named = (name, app) => labelled(endpoint(name, receiver), { app });
  const url = user.resourceUrl("Endpoint");
  await create(user, named("other", "bank"));
  await create(user, named("mine", "shop"));
  const { resourceVersion } = (await request("GET", url)).body.metadata;
  await request("DELETE", `${url}/other`);
  await replace(user, named("mine", "bank"));

  const byName = await watch(defer, `${url}?fieldSelector=metadata.name=mine`, resourceVersion);
  const byLabel = await watch(defer, `${url}?labelSelector=app=shop`, resourceVersion);
  await create(user, named("last", "shop"));

  expect((await byName.next()).object.metadata.name).toBe("mine");
  const deleted: string[] = [];
  await byLabel.until(({ metadata }, type) => {
    if (type === "DELETED") deleted.push(metadata.name);
    return metadata.name === "last";
  });
  expect(deleted).toContain("mine");
});
