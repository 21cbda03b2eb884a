import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { settled } from "../harness/events.ts";
import { LATER, Support, tests } from "../harness/history.ts";
import {
  at,
  broker,
  channel,
  echo,
  ref,
  scratchFolder,
  sequence,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";
import { startInspected } from "../harness/streams.ts";

const [ADA, BOB] = ["ada@example.org", "bob@example.org"];
const FATES = ["done", "retrying", "dead", "replayed", "taken", "held"];

/** The files that hold a text, as it is or in any of its three alignments in base64. */
async function filesWith(folder: string, text: string) {
  const encoded = [0, 1, 2].map((skip) => btoa(text.slice(skip)).slice(0, 16));
  const found: string[] = [];
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const bytes = entry.isFile() ? await readFile(path).catch(() => "") : "";
    if ([text, ...encoded].some((each) => bytes.includes(each))) found.push(path);
  }
  return found;
}

test("after erase, no file holds the data, wherever its events were, and other runs are whole", async ({
  defer,
  service,
}) => {
  const folder = await scratchFolder(defer);
  const mesh = await startUp(defer, ["--data", folder]);
  const user = new User(mesh.url);
  const support = new Support(user);
  // The reply keeps the address under another name, so only its run ties it to the filter.
  const renaming = await service((call) => ({
    ...echo(call),
    body: String(call.body).replace("email", "to"),
  }));
  const mail = await service(({ id, body }) => {
    const status = { done: 202, retrying: 503 }[id] ?? 400;
    return { status, body: `cannot send ${String(body)}` };
  });
  const [sink, held] = [await service(({ id }) => (id === "taken" ? 202 : 400)), await service()];
  await user.apply(
    broker("b"),
    trigger("mail", "b", ref("Sequence", "s")),
    trigger("broken", "b", at(held), { filters: [{ jsonata: "$number(data.email) > 1" }] }),
    sequence("s", [at(renaming), at(mail)], {
      delivery: { ...LATER.delivery, deadLetterSink: at(sink) },
    }),
  );
  const runs = { [ADA]: [] as string[], [BOB]: [] as string[] };
  const sendBoth = async (id: string) => {
    for (const email of [ADA, BOB]) runs[email].push(await support.send("broker/b", id, { email }));
  };
  for (const id of FATES.slice(0, -1)) await sendBoth(id);
  await expect
    .poll(async () => (await user.deadLetters()).filter((each) => each.takenBySink))
    .toHaveLength(2);
  await expect.poll(() => sink.calls).toHaveLength(6);
  mail.behaviour = () => 202;
  await support.api.replayDeadLetters({ namespace: "default", where: tests({ id: "replayed" }) });
  await expect.poll(() => support.backlogOf("sequence/s")).toBe(2);
  await user.must(["pause", "sequence/s"]);
  await sendBoth("held");
  await expect.poll(() => support.backlogOf("sequence/s")).toBe(4);
  const broken = async () => (await user.get("Trigger", "broken")).status.filterErrors;
  await expect
    .poll(broken)
    .toMatchObject({ count: 12, lastMessage: expect.stringMatching(/number: …$/) });
  const storiesOf = (email: string) => Promise.all(runs[email].map((run) => support.story(run)));
  const [before, command] = [await storiesOf(BOB), { where: tests({ "data.email": ADA }) }];
  const counts = { runs: 6, events: 30, deadLetters: 2 };
  expect(await support.api.erase({ ...command, dryRun: true })).toEqual(counts);
  expect(await filesWith(folder, ADA)).not.toEqual([]);

  expect(await support.api.erase(command)).toEqual(counts);

  expect(await filesWith(folder, ADA)).toEqual([]);
  for (const run of runs[ADA]) await expect(support.api.timeline(run)).rejects.toThrow("no run");
  expect(await storiesOf(BOB)).toEqual(before);
  const { deliveries } = await support.api.timeline(runs[BOB][1]);
  expect(deliveries.at(-1)!.attempts[0].response).toContain(BOB);
  const { runs: listed, keptSince } = await support.search();
  expect(listed.map(({ run }) => run)).toEqual(runs[BOB].toReversed());
  expect(keptSince).toBeUndefined();

  await mesh.process.stop();
  const again = await startUp(defer, ["--data", folder]);
  user.url = again.url;
  mail.calls.length = 0;
  await user.must(["resume", "sequence/s"]);
  await support.api.retry({ ...support.nameOf("sequence/s"), where: [] });
  await settled(user, "sequence/s");
  expect(mail.calls.map(({ id, body }) => `${id} ${String(body)}`).toSorted()).toEqual([
    `held {"to":"${BOB}"}`,
    `retrying {"to":"${BOB}"}`,
  ]);
  expect(await filesWith(folder, ADA)).toEqual([]);
  expect(again.process.stderr).not.toContain("damaged");
});

test("erase waits for a call that is under way, and takes its reply too", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  let answer;
  const slow = await service(
    (call) => new Promise((resolve) => (answer = () => resolve(echo(call)))),
  );
  const last = await service();
  await user.apply(sequence("s", [at(slow), at(last)]));
  await user.must(["pause", "sequence/s", "--step", "1"]);
  const run = await support.send("sequence/s", "a");
  await expect.poll(() => slow.calls).toHaveLength(1);

  const onProgress = vi.fn<() => void>();
  const erased = support.api.erase({ where: [], run }, onProgress);
  await expect.poll(() => onProgress.mock.calls.length).toBeGreaterThan(2);
  answer();

  expect(await erased).toEqual({ runs: 1, events: 2, deadLetters: 0 });
  await user.must(["resume", "sequence/s"]);
  await user.drained("sequence/s");
  expect(last.calls).toEqual([]);
});

test("an erased event that a dispatcher already holds is not delivered", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const sink = await service(({ id }) => (id === "first" ? 503 : 202));
  await user.apply(
    channel("c"),
    subscription("s", "c", at(sink), { delivery: { ...LATER.delivery, ordered: true } }),
  );
  await user.send("channel/c", "first", "queued", "last");
  await expect.poll(() => sink.ids).toEqual(["first"]);
  await expect
    .poll(async () => (await support.findings("channel/c")).map(({ state }) => state))
    .toEqual(["inProgress", "inProgress", "inProgress"]);

  for (const id of ["queued", "first"])
    await support.api.erase({ namespace: user.namespace, where: tests({ id }) });

  await expect.poll(() => sink.ids).toEqual(["first", "last"]);
});

test("erase finds a malformed event, a deleted flow's response, and a letter on its way to a sink", async ({
  defer,
  service,
}) => {
  const folder = await scratchFolder(defer);
  const { user, nats } = await startInspected(defer, "--data", folder);
  const support = new Support(user);
  const [sink, quoting] = [
    await service(() => 503),
    await service(({ body }) => ({ status: 503, body })),
  ];
  await user.apply(
    sequence("deleted", [at(quoting)], LATER),
    channel("c"),
    subscription("s", "c", at(quoting), { delivery: { deadLetterSink: at(sink) } }),
  );
  const run = await support.send("sequence/deleted", "a", { email: ADA });
  await expect.poll(() => support.story(run)).toEqual(["sequence/deleted 0 retrying 503"]);
  await user.must(["delete", "sequence/deleted", "--force"]);
  await nats.request(
    user.subjectOf("channel/c"),
    JSON.stringify({ specversion: "1.0", data: { email: ADA } }),
  );
  await expect.poll(() => sink.calls.length).toBeGreaterThan(0);
  await user.must(["pause", "channel/c"]);

  const erased = await support.api.erase({ where: tests({ "data.email": ADA }) });

  expect(erased).toEqual({ runs: 2, events: 1, deadLetters: 1 });
  expect(await filesWith(folder, ADA)).toEqual([]);
  sink.calls.length = 0;
  sink.behaviour = () => 202;
  await user.must(["resume", "channel/c"]);
  await user.send("channel/c", "later");
  await settled(user, "channel/c");
  expect(sink.ids).toEqual(["later"]);
});
