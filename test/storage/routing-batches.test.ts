import { once } from "node:events";
import { connect as dial, createServer } from "node:net";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { BATCH, jsonEvent } from "../harness/events.ts";
import {
  broker,
  ids,
  ofType,
  startNats,
  startServer,
  test,
  trigger,
  User,
} from "../harness/index.ts";

const TRIGGERS = 60;
/** Without a batch, a router holds at most 64 events, and as many whose acks are unconfirmed. */
const MOST_WITHOUT_BATCH = 128;
/** A router batches only while NATS is slow to store its copies. */
const SLOW_MS = 26;

/** A proxy to NATS that can delay all that its clients send. */
async function slowLink(defer, natsUrl) {
  const link = { url: "", delayMs: 0 };
  const server = createServer({ noDelay: true }, (client) => {
    const nats = dial({ port: Number(new URL(natsUrl).port), host: "127.0.0.1", noDelay: true });
    let sent = Promise.resolve();
    client.on("data", (chunk) => {
      const due = link.delayMs && new Promise((resolve) => setTimeout(resolve, link.delayMs));
      sent = sent.then(() => due).then(() => void nats.write(chunk));
    });
    nats.on("error", () => client.destroy()).pipe(client);
    client.on("error", () => {}).on("close", () => nats.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => void server.close());
  link.url = `nats://127.0.0.1:${server.address().port}`;
  return link;
}

test("a kill -9 while a router holds a batch for many Triggers loses and misroutes nothing", async ({
  defer,
  service,
}) => {
  const subscriber = await service();
  const { url } = await startNats(defer);
  const link = await slowLink(defer, url);
  const killed = await startServer(defer, ["up", "--nats", link.url]);
  const user = new User(killed.url);
  const types = ids(TRIGGERS, "type");
  await user.apply(
    broker("hub"),
    ...types.map((type) =>
      trigger(type, "hub", { uri: `${subscriber.url}/${type}` }, ofType(type)),
    ),
  );
  const nats = await connect({ servers: url });
  defer(() => nats.close());
  const { consumers } = await jetstreamManager(nats);
  const { uid } = (await user.get("Broker", "hub")).metadata;
  const router = () => consumers.info(`millrace_channel_${uid}`, uid);
  const events = ids(2_000).map((id, index) => jsonEvent(id, { type: types[index % TRIGGERS] }));

  link.delayMs = SLOW_MS;
  const halves = [events.slice(0, 1_000), events.slice(1_000)];
  const answers = await Promise.all(
    halves.map((half) => user.post("broker/hub", BATCH, JSON.stringify(half))),
  );
  expect(answers).toMatchObject([{ status: 202 }, { status: 202 }]);
  await expect
    .poll(async () => (await router()).num_ack_pending, { interval: 2 })
    .toBeGreaterThan(MOST_WITHOUT_BATCH);
  await killed.process.stop("SIGKILL");
  user.url = (await startServer(defer, ["up", "--nats", url])).url;
  await user.drained("broker/hub");

  const arrived = new Set(subscriber.calls.map(({ path, id }) => `${path} ${id}`));
  expect(arrived).toEqual(new Set(events.map(({ id, type }) => `/${type} ${id}`)));
  expect(await user.deadLetters()).toEqual([]);
});
