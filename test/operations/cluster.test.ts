import { expect } from "vitest";
import { startOnCluster } from "../harness/clustered.ts";
import { eventIdsOf, settled } from "../harness/events.ts";
import { at, broker, ids, sequence, test, trigger, User } from "../harness/index.ts";
import { startTail } from "../harness/inspection.ts";

/* A quick pass. `MILLRACE_TEST_CLUSTER=1` runs the other files' tests on a cluster. */

test("every client command works when each stream has three replicas", async ({
  defer,
  service,
}) => {
  const user = new User((await startOnCluster(defer, ["up"])).url);
  const json = async (...args: string[]) => JSON.parse(await user.must([...args, "-o", "json"]));
  const step = await service(({ attempt }) => (attempt === 1 ? 400 : 202));
  const sink = await service(({ id }) => (id === "e0" ? 202 : 400));
  const reader = await service();
  await user.apply(
    sequence("flow", [at(step)], { delivery: { deadLetterSink: at(sink) } }),
    broker("hub"),
    trigger("all", "hub", at(reader)),
  );
  expect(await user.must(["kubeconfig"])).toContain(user.url);

  const tail = await startTail(defer, user, ["tail", "sequence/flow", "--count", "1"]);
  for (const target of ["sequence/flow", "broker/hub"]) {
    await user.must(["pause", target]);
    await user.must(["send", target, "--type", "test.event", "--attr", "id=e0"]);
    await user.send(target, "e1", "e2");
    await expect
      .poll(() => json("find", target, "--where", "id=e1"))
      .toMatchObject([{ id: "e1", state: "waiting" }]);
  }
  expect(await tail.exited).toBe(0);
  expect(tail.stdout).toContain("e0");
  expect(await user.must(["get"])).toMatch(/flow +True +Paused +3 /);
  expect(await user.must(["describe", "sequence/flow"])).toMatch(/paused/i);

  for (const target of ["sequence/flow", "broker/hub"]) {
    await user.must(["resume", target]);
    await settled(user, target);
  }
  expect(reader.ids.toSorted()).toEqual(ids(3));
  expect(eventIdsOf(await user.deadLetters())).toEqual(ids(3));
  expect(await json("find", "sequence/flow", "--where", "id=e1")).toMatchObject([
    { state: "dead" },
  ]);
  expect(await user.must(["dead", "show", "--where", "id=e0"])).toMatch(/sink +has taken it/);

  expect(await user.must(["dead", "purge", "--where", "id=e2"])).toBe("1 dead letter purged\n");
  expect(await user.must(["dead", "replay", "--all"])).toBe("2 dead letters replayed\n");
  await user.drained("sequence/flow");
  expect(step.ids.slice(3).toSorted()).toEqual(["e0", "e1"]);
  expect(await user.deadLetters()).toEqual([]);

  await user.must(["delete", "sequence/flow"]);
  expect((await user.cli(["get", "sequence", "flow"])).code).toBe(1);
});
