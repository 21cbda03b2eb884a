import { expect } from "vitest";
import { at, channel, scratchFolder, startUp, subscription, test } from "../harness/index.ts";
import { ReleasedUser, startReleasedUp } from "./released.ts";

test("an event that waits for a retry is tried at the upgrade, and its attempts start afresh", async ({
  defer,
  service,
}) => {
  const [receiver, data] = [await service(() => 503), await scratchFolder(defer)];
  const release = await startReleasedUp(defer, ["--data", data, "--log-deliveries"]);
  const user = new ReleasedUser(release.url);
  const delivery = { retry: 1, backoffDelay: "1h" };
  await user.apply(channel("in"), subscription("out", "in", at(receiver), { delivery }));
  await user.send("channel/in", "failing");
  await expect.poll(() => release.process.stderr).toMatch(/failed .*, retry in 1h/);
  expect(await release.process.stop()).toBe(0);

  const upgraded = await startUp(defer, ["--data", data, "--log-deliveries"]);
  user.url = upgraded.url;

  await expect.poll(() => upgraded.process.stderr).toMatch(/failed .*, retry in 1h/);
  expect(receiver.ids).toEqual(["failing", "failing"]);
  expect(await user.client.get("channel/in")).toMatchObject({ backlog: 1, deadLetters: 0 });
});
