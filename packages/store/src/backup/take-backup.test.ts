import { DEFAULT_SETTINGS } from "@millrace/model";
import { createLog } from "@millrace/runtime";
import { AckPolicy, jetstream } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect, vi } from "vitest";
import { type Defer, startNats, test } from "../../../../test/harness/index.ts";
import { Store } from "../store.ts";
import { takeBackup } from "./take-backup.ts";

const STREAM = "test_channel_orders";

/** A mesh with no services, and with one event that a consumer has yet to finish. */
async function openMesh(defer: Defer) {
  const nats = await connect({ servers: (await startNats(defer)).url });
  defer(() => nats.close());
  const log = createLog("error");
  const options = { prefix: "test", settings: DEFAULT_SETTINGS, onLost: () => undefined, log };
  const store = await Store.open(nats, options);
  const { streams, consumers } = store.jetStream.manager;
  await streams.add({ name: STREAM, subjects: ["test.orders"] });
  await consumers.add(STREAM, { durable_name: "reader", ack_policy: AckPolicy.Explicit });
  await nats.request("test.orders", "order");
  return { nats, store };
}

/** `duringCopy` is called after each stream that has been copied. */
async function backUp(store: Store, duringCopy: () => void = () => undefined) {
  const restarts: string[] = [];
  let blocks: Buffer[] = [];
  const { unfinished } = await takeBackup(store, {
    write: async (block) => void blocks.push(block),
    async restart(cause) {
      restarts.push(cause);
      blocks = [];
    },
    progress: (done) => done > 0 && duringCopy(),
  });
  const hasStream = Buffer.concat(blocks).includes(`"name":"${STREAM}"`);
  return { restarts, unfinished, hasStream };
}

test("an ack from a replica that has missed the hold makes the copy begin again", async ({
  defer,
}) => {
  const { nats, store } = await openMesh(defer);
  const delivered = await (await jetstream(nats).consumers.get(STREAM, "reader")).next();

  expect(await backUp(store, () => delivered.ack())).toEqual({
    restarts: ["a delivery was finished"],
    unfinished: 0,
    hasStream: true,
  });
});

test("a stream that NATS fails to find for a moment is not left out", async ({ defer }) => {
  const { nats, store } = await openMesh(defer);
  // A node that is catching up answers for a real stream as this server does for a wrong name.
  const request = nats.request.bind(nats);
  let isCatchingUp = true;
  vi.spyOn(nats, "request").mockImplementation((subject, ...rest) => {
    if (!isCatchingUp || !subject.endsWith(`SNAPSHOT.${STREAM}`)) return request(subject, ...rest);
    isCatchingUp = false;
    return request(`${subject}-unknown`, ...rest);
  });

  expect(await backUp(store)).toEqual({
    restarts: [`NATS did not find the stream ${STREAM}`],
    unfinished: 1,
    hasStream: true,
  });
});
