import { expect } from "vitest";
import { startCluster } from "../faults/cluster.ts";
import { eventIdsOf, sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  type Defer,
  ids,
  scratchFolder,
  sequence,
  startNats,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const NATS = {
  async 1(defer: Defer) {
    const nats = await startNats(defer);
    return { urls: [nats.url], restart: () => nats.stop().then(() => nats.start()) };
  },
  async 3(defer: Defer) {
    const { urls, nodes } = await startCluster(defer, await scratchFolder(defer), 3);
    async function restart() {
      await Promise.all(nodes.map((node) => node.stop("SIGTERM")));
      await Promise.all(nodes.map((node) => node.start()));
    }
    return { urls, restart };
  },
};

test.for(["1", "3"])(
  "with %s replicas of each stream, a restart of NATS keeps every event and dead letter",
  async (replicas, { defer, service }) => {
    const nats = await NATS[replicas](defer);
    const { url } = await startServer(defer, [
      "up",
      "--nats",
      nats.urls.join(),
      "--stream-replicas",
      replicas,
    ]);
    const user = new User(url);
    const alwaysFails = (id: string) => id.endsWith("0");
    const taken = new Set<string>();
    let open: () => void;
    const gate = new Promise<void>((resolve) => (open = resolve));
    const subscriber = await service(async ({ id }) => {
      if (Number(id.slice(1)) >= 150) await gate;
      return alwaysFails(id) ? 500 : taken.add(id) && 202;
    });
    await user.apply(
      sequence("flow", [at(subscriber)], { delivery: { retry: 2, backoffDelay: "20ms" } }),
    );

    await sendMany(user, "sequence/flow", ids(200));
    await expect.poll(() => user.deadLetters()).toHaveLength(15);
    await nats.restart();
    open!();

    await expect
      .poll(async () => (await user.cli(["wait", "sequence/flow", "--for", "drained"])).code, {
        timeout: 90_000,
      })
      .toBe(0);
    const letters = await user.deadLetters();
    expect(taken.size).toBe(180);
    expect(eventIdsOf(letters)).toEqual(ids(200).filter(alwaysFails).toSorted());
    expect(letters.map(({ event }) => event.data.id)).toEqual(letters.map(({ event }) => event.id));
  },
);

test("10,000 waiting retries, a hung subscriber and a dead sink hold up no other Subscription", async ({
  user,
  service,
}) => {
  const [failing, hung, refusing, deadSink] = [
    await service(() => 503),
    await service(() => undefined),
    await service(() => 400),
    await service(),
  ];
  const [healthy, liveSink] = [
    await service(({ id }) => (id === "bad" ? 400 : 202)),
    await service(),
  ];
  await deadSink.stop();
  await user.apply(
    channel("c"),
    subscription("failing", "c", at(failing), { delivery: { retry: 9, backoffDelay: "1h" } }),
    subscription("hung", "c", at(hung), { delivery: { timeout: "1h" } }),
  );
  await sendMany(user, "channel/c", ids(10_000, "old"));
  await expect.poll(() => failing.calls.length, { timeout: 90_000 }).toBe(10_000);
  await user.apply(
    subscription("refusing", "c", at(refusing), { delivery: { deadLetterSink: at(deadSink) } }),
    subscription("healthy", "c", at(healthy), { delivery: { deadLetterSink: at(liveSink) } }),
  );

  // None of the three troubles ends while the test runs, so waiting for any of them would fail it.
  await sendMany(user, "channel/c", [...ids(500), "bad"]);

  await expect.poll(() => [healthy.calls.length, liveSink.ids]).toEqual([501, ["bad"]]);
  expect(hung.calls).toHaveLength(64);
  await user.must(["delete", "channel/c", "--force"]);
});
