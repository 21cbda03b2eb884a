import { jetstreamManager } from "@nats-io/jetstream";
import { expect } from "vitest";
import { settled } from "../harness/events.ts";
import { at, echo, endpoint, ids, parallel, sequence, test, type User } from "../harness/index.ts";

const PATIENT = { retry: 10_000, backoffDelay: "50ms", backoffMax: "50ms" };

/** Steps named by letters, behind one service. An event whose id starts with `stuck-X` waits at X. */
async function startSteps(service) {
  const paths = new Map<string, string>();
  const gate = { isOpen: false };
  const steps = await service((call) => {
    const step = call.path.slice(1);
    if (!gate.isOpen && call.id.startsWith(`stuck-${step}`)) return 503;
    paths.set(call.id, (paths.get(call.id) ?? "") + step);
    return echo(call);
  });
  const stepsOf = (list: string) =>
    list.split("").map((name) => ({ name, uri: `${steps.url}/${name}` }));
  const isWaiting = (id: string) =>
    steps.calls.some((call) => call.id === id && call.path === `/${id[6]}`);
  return { paths, gate, stepsOf, isWaiting };
}

async function childrenOf(user: User) {
  const { items } = await (await fetch(user.resourceUrl("Subscription"))).json();
  return items.map(({ metadata }) => metadata.name.replace(/^flow-kn-\w+-/, "")).toSorted();
}

test.for([
  ["removed", "ac", ["0", "1-r2"]],
  ["removed from the front", "bc", ["0", "1-r2"]],
  ["inserted", "axbc", ["0", "1-r2", "2-r2", "3-r2"]],
  ["moved", "cab", ["0", "1-r2", "2-r2"]],
] as const)(
  "when a step is %s, each waiting event passes through the old list or the new one",
  async ([, list, children], { user, service, nats }) => {
    const { streams } = await jetstreamManager(nats);
    const streamsBefore = (await streams.names().next()).length;
    const { paths, gate, stepsOf, isWaiting } = await startSteps(service);
    await user.apply(sequence("flow", stepsOf("abc"), { delivery: PATIENT }));
    const waiting = ["a", "b", "c"].flatMap((step) => ids(5, `stuck-${step}`));
    await user.send("sequence/flow", ...waiting);
    await expect.poll(() => waiting.every(isWaiting)).toBe(true);

    await user.apply(sequence("flow", stepsOf(list), { delivery: PATIENT }));
    await user.send("sequence/flow", ...ids(5, "later"));
    expect(await user.must(["describe", "sequence/flow"])).toContain("former step 1: b");
    gate.isOpen = true;
    await user.drained("sequence/flow");

    const wasPastEntry = (id: string) => /^stuck-[bc]/.test(id);
    const all = [...waiting, ...ids(5, "later")];
    expect(paths).toEqual(new Map(all.map((id) => [id, wasPastEntry(id) ? "abc" : list])));
    await expect.poll(() => childrenOf(user)).toEqual(children);
    expect(await streams.names().next()).toHaveLength(streamsBefore + list.length);
  },
);

test("a call that is under way at the entry finishes the old list", async ({ user, service }) => {
  let finish: () => void;
  const held = new Promise<void>((resolve) => (finish = resolve));
  const first = await service((call) => held.then(() => echo(call)));
  const [old, fresh] = [await service(), await service()];
  await user.apply(sequence("flow", [at(first), at(old)]));
  await user.send("sequence/flow", "a");
  await expect.poll(() => first.ids).toEqual(["a"]);

  await user.apply(sequence("flow", [at(fresh)]));
  await user.send("sequence/flow", "b");
  await expect.poll(() => fresh.ids).toEqual(["b"]);
  expect(await childrenOf(user)).toEqual(["0", "1"]);
  finish!();

  await expect.poll(() => childrenOf(user)).toEqual(["0"]);
  expect([old.ids, fresh.ids]).toEqual([["a"], ["b"]]);
});

test("a former step stays for its dead letters, under the flow's new policy and reply", async ({
  user,
  service,
}) => {
  const [first, second] = [await service((call) => echo(call)), await service(() => 400)];
  const [oldEnd, newEnd] = [await service(), await service()];
  await user.apply(sequence("flow", [at(first), at(second)], { reply: at(oldEnd) }));
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  await user.apply(sequence("flow", [at(first)], { reply: at(newEnd), delivery: { retry: 1 } }));
  second.behaviour = (call) => (call.attempt === 2 ? 500 : echo(call));
  await user.must(["dead", "replay", "sequence/flow", "--all"]);

  await expect.poll(() => childrenOf(user)).toEqual(["0"]);
  expect([second.ids, oldEnd.ids, newEnd.ids]).toEqual([["a", "a", "a"], [], ["a"]]);
});

test("from three steps to two and then deleted, a flow leaves nothing", async ({
  user,
  service,
  nats,
}) => {
  const manager = await jetstreamManager(nats);
  const inventory = async () => {
    const { streams, consumers } = await manager.getAccountInfo();
    return { streams, consumers };
  };
  const before = await inventory();
  const { stepsOf } = await startSteps(service);
  const delivery = { deadLetterSink: at(await service()) };
  await user.apply(sequence("flow", stepsOf("abc"), { delivery }));
  await user.send("sequence/flow", ...ids(5));

  await user.store(sequence("flow", stepsOf("ac"), { delivery }));
  await settled(user, "sequence/flow");
  await user.must(["delete", "sequence/flow"]);

  expect(await inventory()).toEqual(before);
  expect(await user.must(["get", "channels", "-o", "json"])).not.toContain("flow-kn");
  expect(await childrenOf(user)).toEqual([]);
});

test("a removed branch finishes what it holds, and a moved one misses and repeats nothing", async ({
  user,
  service,
}) => {
  const filter = await service(() => 503);
  const [removed, moved, added] = [await service(), await service(() => 503), await service()];
  const branch = (subscriber) => ({ subscriber: at(subscriber) });
  await user.apply(
    parallel("flow", [{ filter: at(filter), ...branch(removed) }, branch(moved)], {
      delivery: PATIENT,
    }),
  );
  await user.send("parallel/flow", ...ids(5, "before"));

  await user.apply(parallel("flow", [branch(moved), branch(added)], { delivery: PATIENT }));
  await user.send("parallel/flow", ...ids(5, "after"));
  const taken: string[] = [];
  moved.behaviour = (call) => taken.push(call.id) && 202;
  filter.behaviour = (call) => echo(call);
  await user.drained("parallel/flow");

  expect(removed.ids.toSorted()).toEqual(ids(5, "before"));
  expect(taken.toSorted()).toEqual([...ids(5, "after"), ...ids(5, "before")]);
  expect(added.ids.toSorted()).toEqual(ids(5, "after"));
  await expect.poll(() => childrenOf(user)).toEqual(["1", "1-r2", "filter-1", "filter-1-r2"]);
});

test("a step and its Endpoint can be taken out together", async ({ user, service }) => {
  const [kept, gone] = [await service(), await service()];
  const branches = [
    { subscriber: at(kept) },
    { filter: { ref: "gone" }, subscriber: { ref: "gone" } },
  ];
  await user.apply(parallel("flow", branches), endpoint("gone", gone));

  await user.must(["delete", "endpoint/gone"]);
  await user.apply(parallel("flow", branches.slice(0, 1)));
  await user.send("parallel/flow", "a");

  await expect.poll(() => childrenOf(user)).toEqual(["0", "filter-0"]);
  await user.drained("parallel/flow");
  expect([kept.ids, gone.ids]).toEqual([["a"], []]);
});

test("a letter is not replayed into another step that has taken its place", async ({
  user,
  service,
}) => {
  const [scan, publish] = [await service(() => 400), await service()];
  await user.apply(sequence("flow", [at(scan)]));
  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");
  await user.must(["delete", "sequence/flow"]);
  await user.apply(sequence("flow", [at(publish), at(scan)]));

  const { code, stderr } = await user.cli(["dead", "replay", "sequence/flow", "--all"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining("another step") });
  expect(await user.deadLetters()).toHaveLength(1);
  expect(publish.ids).toEqual([]);
});
