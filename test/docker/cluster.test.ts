import { jetstreamManager } from "@nats-io/jetstream";
import { expect } from "vitest";
import { ids, test } from "../harness/index.ts";
import { CLUSTER, docker, INBOX, inbox, insist, RECEIVER, Stack } from "./stack.ts";

test("the cluster has three replicas of each stream, and outlives a node", async ({ defer }) => {
  const stack = await new Stack(defer, [CLUSTER, RECEIVER]).up();
  const [user, receiver] = [await stack.user(), await stack.receiver()];
  await user.apply(...inbox());

  const { streams } = await jetstreamManager(await stack.nats());
  const all = await streams.list().next();
  const holders = all.map(({ config, cluster }) => [
    config.name,
    new Set([cluster?.leader, ...(cluster?.replicas ?? []).map(({ name }) => name)]),
  ]);
  const nodes = new Set(["nats", "nats-2", "nats-3"]);
  expect(all.length).toBeGreaterThan(1);
  expect(holders).toEqual(all.map(({ config }) => [config.name, nodes]));

  // The node to lose is the one that leads the channel's stream, while that holds events.
  const [before, after] = [ids(50, "before-"), ids(50, "after-")];
  await receiver.hold();
  await user.send(INBOX, ...before);
  const { cluster } = await streams.info(await streams.find(user.subjectOf(INBOX)));
  const [leader] = await stack.inspect(cluster!.leader!);
  await docker("kill", leader.Id);
  await receiver.release();

  await insist(user, after);
  await receiver.expectAll([...before, ...after]);

  await user.apply(...inbox("later"));
  await user.send("channel/later", "later");
  await receiver.expectAll(["later"]);
});
