import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import {
  at,
  channel,
  ids,
  scratchFolder,
  startUp,
  subscription,
  test,
  User,
  webhookSource,
} from "../harness/index.ts";
import { DUPLICATE, postWebhook, STORED } from "../harness/webhooks.ts";

test("a webhook's duplicate is dropped after a trim, a stop and a kill", async ({
  defer,
  service,
}) => {
  const sink = await service();
  const flags = ["--data", await scratchFolder(defer), "--dedupe-window", "1s", "--history", "0"];
  let mesh = await startUp(defer, flags);
  const user = new User(mesh.url);
  await user.apply(
    webhookSource("in", at(sink)),
    channel("plain"),
    subscription("plain", "plain", at(await service())),
  );
  const post = (keys: string[]) =>
    Promise.all(
      keys.map((key) => postWebhook(user, "in", { headers: { "idempotency-key": key } })),
    );

  /** A plain Channel's event is trimmed only once `--dedupe-window` has passed. */
  async function awaitTrim() {
    const nats = await connect({ servers: mesh.nats, reconnect: false });
    const { streams } = await jetstreamManager(nats);
    const stream = await user.streamOf("plain");
    // The second round of trims begins only when the first has been through every stream.
    for (const id of ids(2)) {
      await user.send("channel/plain", id);
      await expect.poll(async () => (await streams.info(stream)).state.messages).toBe(0);
    }
    await nats.close();
  }

  const sent: string[] = [];
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    const keys = ids(10, signal);
    expect(await post(keys)).toEqual(keys.map(() => STORED));
    sent.push(...keys);
    await user.drained("webhooksource/in");
    await awaitTrim();

    await mesh.process.stop(signal);
    mesh = await startUp(defer, flags);
    user.url = mesh.url;

    await expect.poll(() => post(sent.slice(0, 1))).toEqual([DUPLICATE]);
    expect(await post(sent)).toEqual(sent.map(() => DUPLICATE));
  }
  await user.drained("webhooksource/in");
  expect(sink.ids.toSorted()).toEqual(sent.sort());
});
