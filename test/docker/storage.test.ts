import { expect } from "vitest";
import { ids, scratchFolder, test } from "../harness/index.ts";
import { INBOX, inbox, insist, offer, PATIENTLY, PLAIN, RECEIVER, Stack } from "./stack.ts";

test("the manual's backup restores resources and waiting events elsewhere", async ({ defer }) => {
  const folder = await scratchFolder(defer);
  const original = await new Stack(defer, [PLAIN, RECEIVER]).up();
  const user = await original.user();
  const waiting = ids(50);
  await user.apply(...inbox());
  await original.compose("stop", "subscription");
  await user.send(INBOX, ...waiting);

  await original.followManual("Backup", folder);
  await original.compose("start", "subscription");
  await (await original.receiver()).expectAll(waiting);
  await original.compose("down", "--volumes");

  const restored = await new Stack(defer, [PLAIN, RECEIVER]).up();
  await (await restored.user()).apply(...inbox("replaced"));
  await restored.followManual("Restore", folder);

  const later = await restored.user();
  expect(await later.delivering("Subscription", "inbox")).toMatchObject({ reason: "Restored" });
  await restored.compose("exec", "-T", "gateway", "millrace", "resume", "--all");
  await (await restored.receiver()).expectAll(waiting);
  expect(await later.ready("Subscription", "inbox")).toMatchObject({ status: "True" });
  expect(await later.get("Channel", "replaced")).toMatchObject({ code: 404 });
});

test("a full disk refuses events with 503, and loses none that was accepted", async ({ defer }) => {
  const stack = await new Stack(defer, [PLAIN, RECEIVER, "test/docker/small-disk.yaml"]).up();
  const [user, receiver] = [await stack.user(), await stack.receiver()];
  const inNats = (script: string) => stack.compose("exec", "-T", "nats", "sh", "-c", script);
  await user.apply(...inbox());
  await stack.compose("stop", "subscription");

  // Something else takes all but 1 MiB, so the disk ends before any limit of JetStream's own.
  await inNats("head -c 1048576 /dev/zero > /data/room; cat /dev/zero > /data/junk; rm /data/room");
  const data = JSON.stringify("x".repeat(20_000));
  const accepted: string[] = [];
  let refusal;
  for (const id of ids(200)) {
    const answer = await offer(user, id, data);
    if (answer.status !== 202) {
      refusal = answer;
      break;
    }
    accepted.push(id);
  }
  expect(accepted.length).toBeGreaterThan(10);
  expect(refusal).toMatchObject({ status: 503 });
  expect(refusal.headers.get("retry-after")).toBe("1");

  expect(await user.ready("Channel", "inbox")).toMatchObject({ reason: "StorageFailure" });

  // NATS's health check shows it, and the gateway's does not.
  const natsHealth = async () => (await stack.inspect("nats"))[0].State.Health.Status;
  await expect.poll(natsHealth, PATIENTLY).toBe("unhealthy");
  expect(await stack.compose("logs", "nats")).toContain("no space left on device");
  expect((await fetch(`${user.url}/readyz`)).status).toBe(200);

  await inNats("rm /data/junk");
  expect(await offer(user, "with-room")).toMatchObject({ status: 503 });

  await stack.followManual("A full disk");
  await insist(user, ["afterwards"]);
  expect(await receiver.calls()).toEqual([]);
  await stack.compose("start", "subscription");
  await receiver.expectAll([...accepted, "afterwards"]);
});
