import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { BATCH, jsonEvent, sendMany } from "../harness/events.ts";
import { at, channel, ids, startUp, subscription, test, User } from "../harness/index.ts";

const batchOf = (eventIds: string[]) => JSON.stringify(eventIds.map((id) => jsonEvent(id)));

/** A Channel that keeps all that it is sent, and a way to read its stream. */
async function keeping(user: User, nats, subscriber) {
  await user.apply(channel("c"), subscription("s", "c", at(subscriber)));
  await user.must(["pause", "channel/c"]);
  const manager = await jetstreamManager(nats);
  const name = await user.streamOf("c");
  const hasBatches = (await manager.getAccountInfo()).api.level >= 2;
  async function stored() {
    const { messages } = (await manager.streams.info(name)).state;
    const read = ids(messages).map((_id, index) =>
      manager.streams.getMessage(name, { seq: index + 1 }),
    );
    const headers = (await Promise.all(read)).map(({ header }) => header);
    const batches = new Set(headers.map((each) => each.get("Nats-Batch-Id")).filter(Boolean));
    return { ids: headers.map((each) => each.get("ce-id")), batches: batches.size };
  }
  return { stored, hasBatches };
}

test("events that wait together are committed together, in order", async ({
  user,
  nats,
  service,
}) => {
  const subscriber = await service();
  const { stored, hasBatches } = await keeping(user, nats, subscriber);

  await sendMany(user, "channel/c", ids(300));
  await user.send("channel/c", "alone");

  expect(await stored()).toEqual({ ids: [...ids(300), "alone"], batches: hasBatches ? 2 : 0 });
  await user.must(["resume", "channel/c"]);
  await user.drained("channel/c");
  expect(subscriber.calls).toHaveLength(301);
  expect(
    Object.keys(subscriber.calls[0].headers).filter((name) => name.startsWith("nats-")),
  ).toEqual([]);
});

test("a duplicate in a group costs the others nothing", async ({ user, nats, service }) => {
  const { stored } = await keeping(user, nats, await service());
  const keyed = { ...BATCH, "idempotency-key": "k" };
  await user.post("channel/c", keyed, batchOf(ids(10)));

  expect(await user.post("channel/c", keyed, batchOf(ids(30)))).toMatchObject({ status: 202 });

  expect((await stored()).ids).toEqual(ids(30));
});

test("a group that does not fit is refused, and fills the room that there is", async ({
  defer,
  service,
}) => {
  const mesh = await startUp(defer, ["--max-backlog", "25"]);
  const nats = await connect({ servers: mesh.nats });
  defer(() => nats.close());
  const user = new User(mesh.url);
  const { stored } = await keeping(user, nats, await service());

  expect(await user.post("channel/c", BATCH, batchOf(ids(40)))).toMatchObject({ status: 429 });

  expect((await stored()).ids).toEqual(ids(25));
});

test.for([["--no-group-commit"], ["--sync", "2m"]])(
  "with %s, each is stored by itself",
  async (args, { defer, service }) => {
    const mesh = await startUp(defer, args);
    const nats = await connect({ servers: mesh.nats });
    defer(() => nats.close());
    const user = new User(mesh.url);
    const { stored } = await keeping(user, nats, await service());

    await sendMany(user, "channel/c", ids(20));

    expect(await stored()).toEqual({ ids: ids(20), batches: 0 });
  },
);
