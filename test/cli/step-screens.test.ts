import { expect } from "vitest";
import { Support } from "../harness/history.ts";
import { broker, sequence, test, type User } from "../harness/index.ts";
import { untilLetters, untilScheduled } from "../harness/steps.ts";

/** A command's output, without the tree and the padding. */
async function screen(user: User, command: string) {
  const { stdout, stderr } = await user.cli(command.split(" "));
  return (stdout + stderr).replace(/^[│├└─ ]+/gm, "").replace(/ {2,}/g, " ");
}

test("the screens of a flow that waits", async ({ user }) => {
  const support = new Support(user);
  const waitFor = { broker: "office", type: "approved", key: "data.order", timeout: "2d" };
  const steps = [
    { name: "approval", waitFor },
    { name: "pause", delay: "PT1H" },
  ];
  await user.apply(broker("office"), sequence("f", steps));
  const run = await support.send("sequence/f", "a", { order: "\u001b[2J" });
  await untilScheduled(support, "sequence/f", 1);

  const described = await screen(user, "describe sequence/f");
  expect(described).toContain("events 0 waiting, 1 scheduled, 0 dead letters");
  expect(described).toContain("timeout 2d, and then it fails\nscheduled 1 event");
  expect(described).toContain("delay 1h");
  expect(described).not.toMatch(/^(calls|policy|gives up)/m);
  expect(await screen(user, "get")).toContain("1 event scheduled");
  expect(await screen(user, "wait sequence/f --for drained")).toContain("1 scheduled event");
  const awaited = String.raw`approved from broker/office with the key "\u001b[2J"`;
  expect(await screen(user, "find sequence/f --where id=a")).toContain(`awaits ${awaited}`);
  const timeline = await screen(user, `history --run ${run}`);
  expect(timeline).toContain(`waits for ${awaited}\ntimes out at`);
  expect(timeline).toMatch(/Time it out now:\s+millrace retry sequence\/f .*--step approval/);
});

test("a fan-out's dead letter is undone by hand, and then gets no advice to replay it", async ({
  user,
  service,
}) => {
  const api = await service(({ path }) => (path === "/fraud" ? 422 : 200));
  const call = (name: string) => ({ name, uri: api.url, request: { path: `/${name}` } });
  const charge = { ...call("charge"), undo: { request: { path: "/refund" } } };
  const fraud = { ...call("fraud"), delivery: { retry: 2 } };
  await user.apply(sequence("f", [charge, { name: "checks", parallel: [fraud] }]));
  const run = await new Support(user).send("sequence/f", "a", {});
  const [{ id }] = await untilLetters(user, 1);

  const described = await screen(user, "describe sequence/f");
  expect(described).toContain("undo POST /refund");
  expect(described).toContain("request POST /fraud\npolicy retry 2 (from the call)");
  expect(described).toMatch(/fraud: 422.* \(can be undone\)/);
  expect(await screen(user, `dead show --id ${id}`)).toContain(`millrace dead undo --id ${id}`);
  expect(await screen(user, `dead undo --id ${id} --dry-run`)).toContain("1 dead letter would be");
  await user.must(["dead", "undo", "--id", id]);

  await expect.poll(() => user.deadLetters()).toMatchObject([{ undo: "undone", call: "fraud" }]);
  await expect
    .poll(() => screen(user, `history --run ${run}`))
    .toContain("Run it again from the start");
  const timeline = await screen(user, `history --run ${run}`);
  expect(timeline).toMatch(/^undo charge \S+ \S+ 200$/m);
  expect(timeline + (await screen(user, "describe sequence/f"))).not.toContain("dead replay");
  expect(api.calls.filter(({ path }) => path === "/refund")).toHaveLength(1);
});
