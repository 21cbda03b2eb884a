import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import {
  at,
  channel,
  type Defer,
  Process,
  scratchFolder,
  startNats,
  startUp,
  subscription,
  test,
} from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import { refusedStart } from "../harness/refused-start.ts";
import { RELEASE, ReleasedUser, startReleased, startReleasedUp } from "./released.ts";

const SERVICES = ["gateway", "channel", "subscription", "coordinator"];
/** A replica makes one each second, so this many outlast the silence after which it counts as gone. */
const ANNOUNCEMENTS = 6;
const REFUSAL = {
  code: 1,
  stderr: expect.stringMatching(
    /the stored data has format version \d+, and this Millrace reads up to 1; upgrade Millrace/,
  ),
};

test("the release refuses a data folder that this build has made", async ({ defer }) => {
  const data = await scratchFolder(defer);
  await (await startUp(defer, ["--data", data])).process.stop();

  const args = ["up", "--data", data, "--nats-port", "0"];
  expect(await refusedStart(defer, args, RELEASE)).toEqual(REFUSAL);
});

test("each released service refuses data that this build has upgraded", async ({ defer }) => {
  const data = await scratchFolder(defer);
  await (await startReleasedUp(defer, ["--data", data])).process.stop();
  const { nats } = await startUp(defer, ["--data", data]);

  for (const name of SERVICES) {
    expect(await refusedStart(defer, ["serve", name, "--nats", nats], RELEASE)).toEqual(REFUSAL);
  }
});

/** Starts a service of this build, and does not wait for it to be ready. */
async function launch(defer: Defer, name: string, nats: string) {
  const port = await lastingPort();
  const process = new Process(["serve", name, "--nats", nats, "--port", String(port)]);
  defer(() => process.stop());
  const url = `http://127.0.0.1:${port}`;
  const readiness = () =>
    fetch(`${url}/readyz`).then(
      ({ status }) => status,
      () => "not listening",
    );
  return { url, process, readiness };
}

test.for([
  ["channel", "SIGTERM"],
  ["subscription", "SIGKILL"],
  ["coordinator", "SIGTERM"],
] as const)(
  "no service is ready while a released %s replica runs, and all are after its %s",
  async ([remaining, signal], { defer, service }) => {
    const [{ url: nats }, receiver] = [await startNats(defer), await service()];
    const release = await startReleased(defer, ["up", "--nats", nats]);
    const user = new ReleasedUser(release.url);
    await user.apply(channel("in"), subscription("out", "in", at(receiver)));
    await user.client.pause("channel/in");
    await user.send("channel/in", "before");
    const replica = await startReleased(defer, ["serve", remaining, "--nats", nats]);
    await release.process.stop();

    const services = await Promise.all(SERVICES.map((name) => launch(defer, name, nats)));
    const readiness = () => Promise.all(services.map((each) => each.readiness()));
    const [gateway] = services;
    await expect
      .poll(() => gateway.process.stderr)
      .toMatch(new RegExp(`waiting for .*${remaining}`));
    await expect.poll(readiness).toEqual([503, 503, 503, 503]);
    const listener = await connect({ servers: nats });
    defer(() => listener.close());
    const announcements = listener.subscribe(`millrace.members.${remaining}`, {
      max: ANNOUNCEMENTS,
    });
    for await (const _ of announcements) expect(await readiness()).toEqual([503, 503, 503, 503]);

    await replica.process.stop(signal);
    await expect.poll(readiness).toEqual([200, 200, 200, 200]);
    user.url = gateway.url;
    await expect.poll(() => gateway.process.stdout).toContain("ready");
    await user.client.resume("channel/in");
    await user.send("channel/in", "after");
    await user.client.wait("channel/in", "drained");
    expect(receiver.ids.toSorted()).toEqual(["after", "before"]);
  },
);
