import { expect } from "vitest";
import { eventIdsOf, sendMany } from "../harness/events.ts";
import { at, ids, replying, sequence, test } from "../harness/index.ts";
import { haltableGateway, spawnAs, startTail } from "../harness/inspection.ts";
import {
  aBadRelease,
  aStepIsDown,
  openShop,
  placeOrders,
  rowsOf,
  storyOf,
} from "../harness/runbook.ts";

test("a step is down", ({ defer, user }) => aStepIsDown(defer, user, 200));

test("a bad release made dead letters", ({ defer, user }) => aBadRelease(defer, user, 200));

test("where is this event?", async ({ defer, user }) => {
  const story = await storyOf("Where is this event?");
  const { charge } = await openShop(defer, user);
  charge.behaviour = ({ id }) => (id === "e42" ? { status: 422, body: "no such card" } : 202);
  await placeOrders(user, 41, 3);
  await user.drained("sequence/orders");

  const found = rowsOf(await user.must(story.next("find")));
  expect(found).toEqual([
    [
      "e42",
      "test.event",
      "order-42",
      "step charge",
      expect.stringMatching(/^dead letter \d+ \(422\)$/),
    ],
  ]);
  const [letterId] = /\d+/.exec(found[0][4])!;
  expect(await user.must(story.next("dead show", letterId))).toMatch(/no such card[^]*"order":42/);

  await expect
    .poll(async () => (await user.get("Sequence", "orders")).status.stopped?.count)
    .toBe(2);
  const stopped = /2 events went no further.*onNoReply/;
  expect((await user.must(story.next("describe"))).split(/[├└]/)[2]).toMatch(stopped);
  expect(await user.must(["get"])).toMatch(stopped);

  charge.behaviour = replying;
  const tail = await startTail(defer, user, story.next("tail"));
  await placeOrders(user, 41, 3);
  await tail.printed(/step ship.*\n/);
  expect(tail.stdout.match(/step \w+ +\w+/g)).toEqual([
    "step validate  e42",
    "step charge  e42",
    "step ship  e42",
  ]);
  expect(story.commands).toEqual([]);
});

test("an interrupted replay is safe to repeat, also with mended data", async ({
  defer,
  mesh,
  user,
  service,
}) => {
  const all = ids(300);
  const step = await service(() => 400);
  await user.apply(sequence("flow", [at(step)]));
  await sendMany(user, "sequence/flow", all);
  await user.drained("sequence/flow");
  step.behaviour = () => 202;
  const replay = ["dead", "replay", "sequence/flow", "--code", "400"];
  const second = await haltableGateway(defer, mesh, user.namespace);

  // Each time, a page of events is stored again, and none of its letters is removed yet.
  let halted = second.haltAt("STREAM.MSG.DELETE");
  const killed = spawnAs(defer, second.user, replay);
  const goOn = await halted;
  await killed.stop("SIGKILL");
  goOn();
  await expect.poll(() => user.must([...replay, "--dry-run"])).toMatch(/^200 /);

  halted = second.haltAt("STREAM.MSG.DELETE");
  const orphaned = spawnAs(defer, second.user, replay);
  await halted;
  await second.process.stop("SIGKILL");
  expect(await orphaned.exited).toBe(1);
  expect(orphaned.stderr).toContain("cut short");
  await expect.poll(() => step.calls).toHaveLength(300 + 200);

  const letters = await user.deadLetters();
  const [{ id, event }] = letters;
  expect(letters).toHaveLength(200);
  await user.must(["dead", "replay", "--id", id, "--data", "-"], { stdin: "[1]" });
  expect(await user.must(replay)).toBe("199 dead letters replayed\n");
  await user.drained("sequence/flow");

  expect(step.ids.slice(all.length).toSorted()).toEqual([...all, String(event.id)].toSorted());
  expect(eventIdsOf(await user.deadLetters())).toEqual([]);
  const [failed, plain, mended] = step.calls.filter((call) => call.id === event.id);
  expect(mended.body.toString()).toBe("[1]");
  expect(plain.headers["idempotency-key"]).toBe(failed.headers["idempotency-key"]);
  expect(mended.headers["idempotency-key"]).not.toBe(failed.headers["idempotency-key"]);
});
