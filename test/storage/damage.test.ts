import {
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { sendMany } from "../harness/events.ts";
import { Support, tests } from "../harness/history.ts";
import {
  at,
  channel,
  eventHeaders,
  ids,
  scratchFolder,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const STORED = ids(100);
const halve = (file: string) => truncateSync(file, statSync(file).size >> 1);

/** Stores 100 events behind a pause or delivers them, stops, lets `damage` at the files, and starts. */
async function restartDamaged({ defer, service }, isPaused: boolean, damage: (files) => void) {
  const data = await scratchFolder(defer);
  const subscriber = await service();
  const before = await startUp(defer, ["--data", data]);
  const user = new User(before.url);
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  await user.send("channel/c", "first");
  await user.drained("channel/c");
  if (isPaused) await user.must(["pause", "channel/c"]);
  await sendMany(user, "channel/c", STORED);
  if (!isPaused) await user.drained("channel/c");
  const stream = join(data, "jetstream/$G/streams", await user.streamOf("c"));
  const consumer = join(stream, "obs", (await user.get("Subscription", "s")).metadata.uid);
  await before.process.stop();

  const block = readdirSync(join(stream, "msgs")).find((name) => name.endsWith(".blk"))!;
  damage({ stream, consumer, block: join(stream, "msgs", block) });
  const mesh = await startUp(defer, ["--data", data]);
  user.url = mesh.url;
  return { mesh, user, subscriber };
}

/** An event may be refused while the damage is being repaired, but not accepted and dropped. */
async function expectNewEventsDelivered(user: User, subscriber) {
  for (const id of ids(5, "new")) {
    await expect
      .poll(async () => (await user.post("channel/c", eventHeaders(id), "{}")).status)
      .toBe(202);
  }
  await user.must(["resume", "channel/c"]);
  await expect.poll(() => subscriber.ids).toEqual(expect.arrayContaining(ids(5, "new")));
  await user.drained("channel/c");
}

async function expectReported({ mesh, user }, text: RegExp) {
  await expect.poll(() => user.must(["get"])).toMatch(/^channel\/c +True +Damaged/m);
  const { conditions } = (await user.get("Subscription", "s")).status;
  expect(conditions).toContainEqual(
    expect.objectContaining({
      type: "Intact",
      status: "False",
      message: expect.stringMatching(text),
    }),
  );
  expect(await user.must(["describe", "channel/c"])).toContain("are damaged");
  expect(mesh.process.stderr).toMatch(text);
}

test("a consumer whose state is cut short goes on delivering", async ({ defer, service }) => {
  const damaged = await restartDamaged({ defer, service }, true, ({ consumer }) =>
    halve(join(consumer, "o.dat")),
  );

  await expectNewEventsDelivered(damaged.user, damaged.subscriber);

  expect(damaged.subscriber.ids).toEqual(expect.arrayContaining(STORED));
  // nats-server 2.10 starts such a consumer afresh by itself.
  if (damaged.mesh.process.stderr.includes("corrupt state file")) {
    await expectReported(damaged, /lost the position of subscription\/s.*remove its folder/);
  }
});

test("a consumer whose files are gone is restored with its backlog", async ({ defer, service }) => {
  const damaged = await restartDamaged({ defer, service }, true, ({ consumer }) =>
    rmSync(consumer, { recursive: true }),
  );

  await expectNewEventsDelivered(damaged.user, damaged.subscriber);

  expect(damaged.subscriber.ids).toEqual(expect.arrayContaining(STORED));
  await expectReported(damaged, /lost the position of subscription\/s/);
});

test("an event with a changed byte is reported as lost", async ({ defer, service }) => {
  const damaged = await restartDamaged({ defer, service }, true, ({ block }) => {
    const bytes = readFileSync(block);
    bytes[bytes.indexOf('{"id":"e50"}') + 2] ^= 1;
    writeFileSync(block, bytes);
  });

  await expectNewEventsDelivered(damaged.user, damaged.subscriber);

  expect(STORED.filter((id) => !damaged.subscriber.ids.includes(id))).toEqual(["e50"]);
  await expectReported(damaged, /cannot read 1 stored event,/);
});

test("so are the events of a block that is cut short", async ({ defer, service }) => {
  const damaged = await restartDamaged({ defer, service }, true, ({ block }) => {
    // A batch that ends early is what a crash leaves too, so the cut takes more than the last one.
    truncateSync(block, readFileSync(block).indexOf('{"id":"first"}') + 40);
  });

  await expectNewEventsDelivered(damaged.user, damaged.subscriber);

  await expectReported(damaged, /cannot read 100 stored events/);
});

test("a stream that has gone back behind its consumer drops no new event", async ({
  defer,
  service,
}) => {
  const damaged = await restartDamaged({ defer, service }, false, ({ stream, block }) => {
    halve(block);
    rmSync(join(stream, "msgs/index.db"));
  });

  await expectNewEventsDelivered(damaged.user, damaged.subscriber);

  // The new events have the sequences of lost ones, and a service must not take them for repeats.
  const idsByKey = new Map<string, string>();
  for (const { id, headers } of damaged.subscriber.calls) {
    const key = headers["idempotency-key"];
    expect(idsByKey.get(key) ?? id).toBe(id);
    idsByKey.set(key, id);
  }
});

test("a new event with the sequence of a cancelled one that was lost is counted and delivered", async ({
  defer,
  service,
}) => {
  const [data, earlier] = [await scratchFolder(defer), await scratchFolder(defer)];
  const subscriber = await service();
  const before = await startUp(defer, ["--data", data]);
  const user = new User(before.url);
  const support = new Support(user);
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  await user.must(["pause", "channel/c"]);
  await user.send("channel/c", "first");
  const stream = join(data, "jetstream/$G/streams", await user.streamOf("c"));
  cpSync(stream, earlier, { recursive: true });
  await user.send("channel/c", "cancelled");
  await support.api.cancel({ ...support.nameOf("channel/c"), where: tests({ id: "cancelled" }) });
  await before.process.stop();
  rmSync(stream, { recursive: true });
  cpSync(earlier, stream, { recursive: true });

  user.url = (await startUp(defer, ["--data", data])).url;
  await user.send("channel/c", "new");

  await expect.poll(() => support.backlogOf("channel/c")).toBe(2);
  await user.must(["resume", "channel/c"]);
  await expect.poll(() => subscriber.ids.toSorted()).toEqual(["first", "new"]);
});

test("a restart with no damage reports none", async ({ defer, service }) => {
  const { mesh, user, subscriber } = await restartDamaged({ defer, service }, true, () => {});

  await expectNewEventsDelivered(user, subscriber);

  expect((await user.must(["get"])) + mesh.process.stderr).not.toMatch(/damaged/i);
  expect(subscriber.ids.toSorted()).toEqual(["first", ...STORED, ...ids(5, "new")].toSorted());
});
