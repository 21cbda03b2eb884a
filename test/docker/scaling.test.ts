import { jetstream } from "@nats-io/jetstream";
import { expect } from "vitest";
import { withHeaders } from "../harness/events.ts";
import { eventHeaders, ids, test } from "../harness/index.ts";
import { docker, INBOX, inbox, PATIENTLY, PLAIN, RECEIVER, Stack } from "./stack.ts";

const SCALED = "--scale subscription=3 --scale channel=2 --scale coordinator=2".split(" ");

const addressOf = ({ NetworkSettings }) =>
  Object.values<{ IPAddress: string }>(NetworkSettings.Networks)[0].IPAddress;

test("replicas share events, and none is lost to a kill, or to `down` and `up`", async ({
  defer,
}) => {
  const stack = await new Stack(defer, [PLAIN, RECEIVER]).up(...SCALED);
  const [user, receiver] = [await stack.user(), await stack.receiver()];
  const client = jetstream(await stack.nats());
  async function publish(eventIds: string[]) {
    for (const id of eventIds) {
      await client.publish(user.subjectOf(INBOX), "{}", withHeaders(eventHeaders(id)));
    }
  }
  const replicas = await stack.inspect("subscription");
  expect(replicas).toHaveLength(3);
  expect(await stack.inspect("channel", "coordinator")).toHaveLength(4);
  await user.apply(...inbox());

  let rounds = 0;
  async function callersAfterMore() {
    await publish(ids(20, `shared-${rounds++}-`));
    return new Set((await receiver.calls()).map(({ from }) => from));
  }
  await expect.poll(callersAfterMore, { interval: 200 }).toEqual(new Set(replicas.map(addressOf)));
  await user.drained(INBOX);
  expect(await receiver.calls()).toHaveLength(rounds * 20);

  // The replica that is killed has a call under way, and more events come as it dies.
  const traffic = ids(300, "traffic-");
  await receiver.hold();
  await publish(traffic.slice(0, 30));
  const unanswered = async () => (await receiver.calls()).find(({ answered }) => !answered);
  await expect.poll(unanswered).toBeDefined();
  const cut = (await unanswered())!;
  const victim = replicas.find((replica) => addressOf(replica) === cut.from);
  await Promise.all([docker("kill", victim.Id), publish(traffic.slice(30))]);
  await receiver.release();
  await receiver.expectAll(traffic);
  const takenOver = async () =>
    (await receiver.calls()).some(({ id, from }) => id === cut.id && from !== cut.from);
  await expect.poll(takenOver, PATIENTLY).toBe(true);
  await user.drained(INBOX);

  // `down` removes the receiver too, so whatever the next one has came after the `up`.
  const waiting = ids(100, "waiting-");
  await stack.compose("stop", "subscription");
  await publish(waiting);
  await stack.down();
  await stack.up(...SCALED);
  await (await stack.receiver()).expectAll(waiting);
  expect(await (await stack.user()).deadLetters()).toEqual([]);
});

test("the manual's rolling restart lets a call finish, and does not repeat it", async ({
  defer,
}) => {
  const stack = await new Stack(defer, [PLAIN, RECEIVER]).up();
  const [user, receiver] = [await stack.user(), await stack.receiver()];
  const [replica] = await stack.inspect("subscription");
  await user.apply(...inbox());
  await receiver.hold();
  await user.send(INBOX, "under-way");
  await expect.poll(receiver.calls).toHaveLength(1);

  const restarting = stack.followManual("Rolling restarts");
  const ask = "fetch('http://127.0.0.1:7070/readyz').then((r) => r.text()).then(console.log)";
  await expect.poll(() => docker("exec", replica.Id, "node", "-e", ask)).toBe("stopping");
  await receiver.release();
  await restarting;

  const [{ State }] = await stack.inspect("subscription");
  expect(State.StartedAt).not.toBe(replica.State.StartedAt);
  expect(State.Health.Status).toBe("healthy");
  await user.drained(INBOX);
  expect(await receiver.calls()).toMatchObject([{ id: "under-way", answered: true }]);
});
