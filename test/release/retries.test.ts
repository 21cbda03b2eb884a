import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { at, channel, scratchFolder, startUp, subscription, test } from "../harness/index.ts";
import { ReleasedUser, startReleasedUp } from "./released.ts";

test("an event that waits for a retry is tried at the upgrade, and its attempts start afresh", async ({
  defer,
  service,
}) => {
  const [receiver, data] = [
    await service(({ id }) => (id === "failing" ? 503 : 202)),
    await scratchFolder(defer),
  ];
  const release = await startReleasedUp(defer, ["--data", data, "--log-deliveries"]);
  const user = new ReleasedUser(release.url);
  const delivery = { retry: 1, backoffDelay: "1h" };
  await user.apply(channel("in"), subscription("out", "in", at(receiver), { delivery }));
  await user.send("channel/in", "failing");
  await expect.poll(() => release.process.stderr).toMatch(/failed .*, retry in 1h/);
  // The release removes these, which leaves a gap behind the failing one that is no damage.
  await user.send("channel/in", "a", "b");
  await expect.poll(() => user.client.get("channel/in")).toMatchObject({ backlog: 1 });
  expect(await release.process.stop()).toBe(0);

  const upgraded = await startUp(defer, [
    "--data",
    data,
    "--log-deliveries",
    "--dedupe-window=1s",
    "--history=0",
  ]);
  user.url = upgraded.url;

  await expect.poll(() => upgraded.process.stderr).toMatch(/failed .*, retry in 1h/);
  expect(receiver.ids.toSorted()).toEqual(["a", "b", "failing", "failing"]);
  expect(await user.client.get("channel/in")).toMatchObject({ backlog: 1, deadLetters: 0 });
  // Trimming comes after the audit, so the audit has run once this has been trimmed.
  await user.send("channel/in", "c");
  const nats = await connect({ servers: upgraded.nats });
  defer(() => nats.close());
  const { streams } = await jetstreamManager(nats);
  const stream = await user.streamOf("in");
  await expect.poll(async () => (await streams.info(stream)).state.messages).toBe(1);
  expect(upgraded.process.stderr).not.toContain("damaged");
});
