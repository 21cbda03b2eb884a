import { createInterface } from "node:readline";
import { expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import {
  at,
  channel,
  eventHeaders,
  ids,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { startTail } from "../harness/inspection.ts";
import { stalledTail } from "../harness/stalled-tail.ts";

test("200 tails that do not read share one subscription, and cost a reader nothing", async ({
  defer,
  service,
}) => {
  const nats = await startConfiguredNats(defer, 'http: "127.0.0.1:-1"');
  const monitor = /http monitor on (\S+)/.exec(nats.log())![1];
  async function tailSubscriptions() {
    const { connections } = await (await fetch(`http://${monitor}/connz?subs=1`)).json();
    const subjects = connections.flatMap((each) => each.subscriptions_list ?? []);
    return subjects.filter((subject) => subject.startsWith("millrace.tail."));
  }
  const user = new User((await startServer(defer, ["up", "--nats", nats.url])).url);
  const receiver = await service();
  await user.apply(channel("c"), subscription("s", "c", at(receiver)));

  const stalled = await Promise.all(
    ids(200).map((value, index) =>
      stalledTail(defer, user, "c", index < 100 ? [] : [{ field: "id", value }]),
    ),
  );
  const reader = await startTail(defer, user, ["tail", "channel/c"]);
  // One is for the Channel's events, and one for the namespace's dead letters.
  expect(await tailSubscriptions()).toHaveLength(2);

  const sent = ids(40);
  for (const id of sent) {
    const answer = await user.post("channel/c", eventHeaders(id), `"${"x".repeat(500_000)}"`);
    expect(answer).toMatchObject({ status: 202 });
    await reader.printed(new RegExp(` ${id} `));
  }
  await user.drained("channel/c");
  expect(receiver.ids.toSorted()).toEqual(sent.toSorted());
  expect(reader.stderr).not.toContain("missed");

  // One that starts to read is told exactly how many it has missed.
  let shown = 0;
  let missed = 0;
  for await (const line of createInterface({ input: stalled[0] })) {
    const { item } = JSON.parse(line || "{}");
    if (item?.kind === "sighting") shown++;
    if (item?.kind === "missed") missed += item.count;
    if (shown + missed >= sent.length) break;
  }
  expect(missed).toBeGreaterThan(0);
  expect(shown + missed).toBe(sent.length);

  for (const response of stalled) response.destroy();
  await user.send("channel/c", "later");
  await reader.printed(/ later /);
  await reader.stop();
  await expect.poll(tailSubscriptions).toEqual([]);
});
