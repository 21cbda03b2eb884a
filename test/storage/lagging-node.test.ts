import { expect } from "vitest";
import { startCluster } from "../faults/cluster.ts";
import {
  at,
  channel,
  eventHeaders,
  ids,
  scratchFolder,
  startServer,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const RESTARTS = 3;

test("a node that is catching up never makes a search miss a dead letter", async ({
  defer,
  service,
}) => {
  const { urls, nodes } = await startCluster(defer, await scratchFolder(defer), 3, false);
  const { url } = await startServer(defer, ["up", "--nats", urls[0], "--stream-replicas", "3"]);
  const user = new User(url);
  const millrace = await user.library();
  const refusing = await service(() => 400);
  await user.apply(channel("c"), subscription("s", "c", at(refusing)));

  // While a node is away a search may fail. It must never succeed with too little.
  const count = (id: string) =>
    millrace.deadLetters({ where: { id } }).then(
      ({ letters }) => letters.length,
      () => undefined,
    );

  for (const id of ids(RESTARTS)) {
    await nodes[2].stop("SIGTERM");
    const headers = { ...eventHeaders(id), "idempotency-key": id };
    await expect.poll(() => user.post("channel/c", headers)).toMatchObject({ status: 202 });
    await expect.poll(() => count(id)).toBeGreaterThan(0);

    const counts: (number | undefined)[] = [];
    let isCaughtUp = false;
    async function keepSearching() {
      while (!isCaughtUp) counts.push(await count(id));
    }
    const searching = Promise.all(Array.from({ length: 8 }, keepSearching));
    await nodes[2].start().finally(() => (isCaughtUp = true));
    await searching;

    expect(counts).not.toContain(0);
  }
});
