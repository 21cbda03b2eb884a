import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import {
  at,
  echo,
  endpoint,
  eventHeaders,
  ids,
  replying,
  scratchFolder,
  sequence,
  startUp,
  test,
  User,
} from "../harness/index.ts";

test("after kill -9 in mid-traffic and a restart, every accepted event arrives", async ({
  defer,
  service,
}) => {
  // Some calls hang at each step, so that the kill is sure to find events in both.
  const hanging = (ending) => (call) => (call.id.endsWith(ending) ? undefined : echo(call));
  const [first, second] = [await service(hanging("-3")), await service(hanging("-5"))];
  const data = await scratchFolder(defer);
  const killed = await startUp(defer, ["--data", data]);
  const user = new User(killed.url);
  await user.apply(sequence("flow", [at(first), at(second)]));
  const accepted = [];
  async function sendUntilCutOff(prefix) {
    for (let index = 0; ; index++) {
      const id = `${prefix}-${index}`;
      const answer = await user.post("sequence/flow", eventHeaders(id), "{}").catch(() => {});
      if (answer?.status !== 202) return;
      accepted.push(id);
    }
  }

  const producers = Promise.all(ids(4, "p").map(sendUntilCutOff));
  await expect.poll(() => second.ids).toEqual(expect.arrayContaining(["p0-5", "p0-30"]));
  await killed.process.stop("SIGKILL");
  await producers;
  const finished = new Set(second.ids.filter((id) => !id.endsWith("-5")));
  first.behaviour = replying;
  second.behaviour = ({ id }) => {
    finished.add(id);
    return 202;
  };

  user.url = (await startUp(defer, ["--data", data])).url;
  await user.drained("sequence/flow");

  expect(accepted).toEqual(expect.arrayContaining(["p0-3", "p0-5"]));
  expect(accepted.filter((id) => !finished.has(id))).toEqual([]);
  expect(await user.deadLetters()).toEqual([]);
});

test("a copy of a stopped --data holds the resources, waiting events and dead letters", async ({
  defer,
  service,
}) => {
  const first = await service((call) => (call.id === "bad" ? 400 : echo(call)));
  const second = await service();
  const folder = await scratchFolder(defer);
  const [data, copy] = [join(folder, "data"), join(folder, "a copy")];
  const original = await startUp(defer, ["--data", data]);
  const user = new User(original.url);
  await user.apply(sequence("flow", [at(first), { ref: "second" }]), endpoint("second", second));
  await user.must(["delete", "endpoint/second"]);
  await user.send("sequence/flow", ...ids(3), "bad");
  await user.drained("subscription/flow-kn-sequence-0");
  const { metadata, spec } = await user.get("Sequence", "flow");
  const letters = await user.deadLetters();

  expect(await original.process.stop()).toBe(0);
  await cp(data, copy, { recursive: true });
  await rm(data, { recursive: true });
  user.url = (await startUp(defer, ["--data", copy])).url;

  expect(await user.get("Sequence", "flow")).toMatchObject({
    metadata: { uid: metadata.uid, generation: 1 },
    spec,
  });
  expect(letters).toMatchObject([{ event: { id: "bad" } }]);
  expect(await user.deadLetters()).toEqual(letters);

  first.behaviour = replying;
  await user.apply(endpoint("second", second));
  await user.must(["dead", "replay", "sequence/flow", "--all"]);
  await user.drained("sequence/flow");
  expect(second.ids.toSorted()).toEqual(["bad", ...ids(3)]);
  expect(first.ids.toSorted()).toEqual(["bad", "bad", ...ids(3)]);
});
