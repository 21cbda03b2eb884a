import { expect } from "vitest";
import { isReady, watch } from "../harness/control.ts";
import { sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  endpoint,
  ids,
  replying,
  scratchFolder,
  sequence,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

test("a paused step gets no call, stays Ready, and loses no attempt", async ({
  user,
  defer,
  service,
}) => {
  const first = await service(replying);
  const charge = await service(({ attempt }) => (attempt === 1 ? 503 : 202));
  const delivery = { retry: 1, backoffDelay: "10ms" };
  await user.apply(sequence("flow", [at(first), { name: "charge", ...at(charge), delivery }]));
  const changes = await watch(defer, user.resourceUrl("Sequence"));

  await user.must(["pause", "sequence/flow", "--step", "charge"]);
  await sendMany(user, "sequence/flow", ids(100));
  await user.drained("subscription/flow-kn-sequence-0");

  expect(charge.calls).toEqual([]);
  expect(await user.delivering("Sequence", "flow")).toMatchObject({
    status: "False",
    reason: "Paused",
    message: "step charge: it is paused",
  });
  await user.must(["resume", "sequence/flow", "--step", "1"]);
  await user.drained("sequence/flow");
  expect(charge.calls).toHaveLength(200);
  expect(await user.deadLetters()).toEqual([]);

  const states = [];
  while (states.join(" ") !== "True False True") {
    const { object } = await changes.next();
    expect({ isReady: isReady(object), generation: object.metadata.generation }).toEqual({
      isReady: true,
      generation: 1,
    });
    const { status } = object.status.conditions.find(({ type }) => type === "Delivering");
    if (status !== states.at(-1)) states.push(status);
  }
});

test("a pause outlasts an apply that moves its step, and holds the former copy too", async ({
  user,
  service,
}) => {
  const [first, added, charge] = [
    await service(replying),
    await service(replying),
    await service(),
  ];
  await user.apply(sequence("flow", [at(first), at(charge)]));
  await user.must(["pause", "sequence/flow", "--step", "1"]);
  await user.send("sequence/flow", "old");
  await user.drained("subscription/flow-kn-sequence-0");

  await user.apply(sequence("flow", [at(first), at(added), at(charge)]));
  await user.send("sequence/flow", "new");
  await expect.poll(() => added.ids).toEqual(["new"]);
  await user.drained("subscription/flow-kn-sequence-1-r2");

  expect(charge.calls).toEqual([]);
  await user.must(["resume", "sequence/flow", "--step", "2"]);
  await expect.poll(() => charge.ids.toSorted()).toEqual(["new", "old"]);
});

test("one step of a paused flow can be resumed alone", async ({ user, service }) => {
  const [first, second] = [await service(replying), await service()];
  await user.apply(sequence("flow", [at(first), at(second)]));
  await user.must(["pause", "sequence/flow"]);
  await user.send("sequence/flow", "a");

  await user.must(["resume", "sequence/flow", "--step", "0"]);
  await user.drained("subscription/flow-kn-sequence-0");

  expect([first.ids, second.ids]).toEqual([["a"], []]);
  await user.must(["resume", "sequence/flow"]);
  await expect.poll(() => second.ids).toEqual(["a"]);
});

test("a Channel's pause holds its Subscriptions, and leaves their own alone", async ({
  user,
  service,
}) => {
  const [one, other] = [await service(), await service()];
  await user.apply(
    channel("c"),
    subscription("one", "c", at(one)),
    subscription("other", "c", at(other)),
  );
  await user.must(["pause", "subscription/other"]);
  await user.must(["pause", "channel/c"]);
  await user.send("channel/c", "a");

  expect(await user.cli(["resume", "subscription/one"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("channel/c is paused; resume that"),
  });
  expect(one.calls).toEqual([]);
  const { stderr } = await user.cli(["resume", "channel/c"]);

  expect(stderr).toContain("subscription/other was paused on its own");
  await expect.poll(() => one.ids).toEqual(["a"]);
  expect(other.calls).toEqual([]);
});

test("what cannot be paused is refused with the cause", async ({ user, service }) => {
  const step = await service();
  await user.apply(endpoint("api", step), sequence("flow", [{ name: "charge", ...at(step) }]));
  const refusals = {
    "sequence/flow --step ship": 'has no step "ship"; it has charge',
    "endpoint/api": "delivers nothing",
    "endpoint/api --step 0": "has no steps",
    "sequence/absent": "does not exist",
  };

  for (const [words, cause] of Object.entries(refusals)) {
    const result = await user.cli(["pause", ...words.split(" ")]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
});

test("a pause outlasts a restart, which costs its events no attempt", async ({
  defer,
  service,
}) => {
  const data = ["--data", await scratchFolder(defer)];
  const before = await startUp(defer, data);
  const user = new User(before.url);
  const held = await service(({ attempt }) => (attempt === 1 ? 503 : 202));
  const free = await service();
  await user.apply(
    channel("c"),
    subscription("held", "c", at(held), { delivery: { retry: 1 } }),
    subscription("free", "c", at(free)),
  );
  await user.must(["pause", "subscription/held"]);
  await user.send("channel/c", "a");
  await before.process.stop();

  user.url = (await startUp(defer, data)).url;
  await user.send("channel/c", "b");
  await user.drained("subscription/free");

  expect(held.calls).toEqual([]);
  await user.must(["resume", "subscription/held"]);
  await expect.poll(() => held.ids.toSorted()).toEqual(["a", "a", "b", "b"]);
});
