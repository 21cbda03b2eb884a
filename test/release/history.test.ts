import { expect } from "vitest";
import { Support, tests } from "../harness/history.ts";
import {
  at,
  channel,
  scratchFolder,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";
import { startRestrictedNats } from "./restricted-nats.ts";

test("under the release's NATS permissions history works, and erase says what it lacks", async ({
  defer,
  service,
}) => {
  const nats = await startRestrictedNats(defer, await scratchFolder(defer));
  const user = new User((await startServer(defer, ["up", "--nats", nats.url])).url);
  const support = new Support(user);
  const sink = await service();
  await user.apply(channel("c"), subscription("s", "c", at(sink)));
  const run = await support.send("channel/c", "sent");
  await user.drained("channel/c");
  await user.must(["pause", "channel/c"]);
  await user.send("channel/c", "cancelled", "waiting");

  await support.api.resend({ ...support.nameOf("subscription/s"), run });
  await support.api.cancel({ ...support.nameOf("channel/c"), where: tests({ id: "cancelled" }) });
  expect(await support.idsWhere({ id: "sent" })).toEqual(["sent"]);
  expect(nats.log()).not.toMatch(/violation/i);
  const erasing = support.api.erase({ where: tests({ id: "waiting" }) });

  await expect(erasing).rejects.toThrow("add $JS.API.STREAM.MSG.DELETE.*");
  await user.must(["resume", "channel/c"]);
  await user.drained("channel/c");
  expect(sink.ids.toSorted()).toEqual(["sent", "sent", "waiting"]);
});
