import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { BATCH, jsonEvent } from "../harness/events.ts";
import {
  broker,
  ids,
  ofType,
  scratchFolder,
  startUp,
  test,
  trigger,
  User,
} from "../harness/index.ts";

const TRIGGERS = 110;
/** Without a batch, a router holds at most 64 events, and as many whose acks are unconfirmed. */
const MORE_THAN_UNBATCHED = 200;

test("a kill -9 while a router holds a batch for many Triggers loses and misroutes nothing", async ({
  defer,
  service,
}) => {
  const subscriber = await service();
  const data = await scratchFolder(defer);
  const killed = await startUp(defer, ["--data", data]);
  const user = new User(killed.url);
  const types = ids(TRIGGERS, "type");
  const triggers = types.map((type) =>
    trigger(type, "hub", { uri: `${subscriber.url}/${type}` }, ofType(type)),
  );
  await user.apply(broker("hub"), ...triggers);
  const nats = await connect({ servers: killed.nats, reconnect: false });
  defer(() => nats.close());
  const { consumers } = await jetstreamManager(nats);
  const { uid } = (await user.get("Broker", "hub")).metadata;

  const accepted = [];
  async function sendUntilCutOff() {
    for (let round = 0; round < 20; round++) {
      const events = ids(5 * TRIGGERS, `round${round}-`).map((id, index) =>
        jsonEvent(id, { type: types[index % TRIGGERS] }),
      );
      const answer = await user.post("broker/hub", BATCH, JSON.stringify(events)).catch(() => {});
      if (answer?.status !== 202) return;
      accepted.push(...events.map(({ id, type }) => `/${type} ${id}`));
    }
  }
  const heldByRouter = async () =>
    (await consumers.info(`millrace_channel_${uid}`, uid)).num_ack_pending;

  const producer = sendUntilCutOff();
  await expect.poll(() => accepted.length, { interval: 2 }).toBeGreaterThan(0);
  await expect.poll(heldByRouter, { interval: 2 }).toBeGreaterThan(MORE_THAN_UNBATCHED);
  await killed.process.stop("SIGKILL");
  await producer;

  user.url = (await startUp(defer, ["--data", data])).url;
  await user.drained("broker/hub");

  const arrived = new Set(subscriber.calls.map(({ path, id }) => `${path} ${id}`));
  expect(accepted.filter((each) => !arrived.has(each))).toEqual([]);
  expect(subscriber.calls.filter(({ path, headers }) => path !== `/${headers["ce-type"]}`)).toEqual(
    [],
  );
  expect(await user.deadLetters()).toEqual([]);
});
