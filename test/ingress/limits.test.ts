import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { describe, expect } from "vitest";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { request } from "../harness/control.ts";
import { BATCH, eventIdsOf, jsonEvent, STRUCTURED, sendMany } from "../harness/events.ts";
import {
  at,
  channel,
  echo,
  eventHeaders,
  ids,
  millrace,
  parallel,
  ref,
  replying,
  scratchFolder,
  sequence,
  startServer,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const KIB = 1024;
const MIB = 1024 * KIB;
const CAPPED = { env: { NODE_OPTIONS: "--max-old-space-size=128" } };
const RETRYING = { retry: 100_000, backoffDelay: "50ms", backoffMax: "200ms" };

async function startCapped(defer, ...args) {
  const mesh = await startUp(defer, ["--sync", "2m", ...args], CAPPED);
  return { user: new User(mesh.url), process: mesh.process, nats: mesh.nats };
}

/** `channel/in`, whose events wait until `receiver` takes them. */
const holding = (receiver) => [
  channel("in"),
  subscription("out", "in", at(receiver), { delivery: RETRYING }),
];

const post = (user, id, bytes = 0) =>
  user.post("channel/in", eventHeaders(id), Buffer.alloc(bytes));
const postBatch = (user, events) => user.post("channel/in", BATCH, JSON.stringify(events));
const refusal = (status, naming) => ({ status, text: expect.stringContaining(naming) });
const distinct = (values) => [...new Set<string>(values)].toSorted();

/** Sends events until one is refused. */
async function fill(user, bytes = 0, prefix = "e") {
  const accepted: string[] = [];
  for (const id of ids(100, prefix)) {
    const answer = await post(user, id, bytes);
    if (answer.status !== 202) return { accepted, answer };
    accepted.push(id);
  }
  throw new Error("no event was refused");
}

/** The limit on messages that JetStream enforces for each of these streams. */
async function limitsOf(servers, pattern) {
  const nats = await connect({ servers });
  try {
    const streams = await (await jetstreamManager(nats)).streams.list().next();
    return streams
      .filter(({ config }) => pattern.test(config.name))
      .map(({ config }) => config.max_msgs);
  } finally {
    await nats.close();
  }
}

/** A chunked POST that `feed` writes to. It resolves to the answer, whenever that comes. */
async function upload(url, headers, feed) {
  const sending = httpRequest(url, { method: "POST", headers }).on("error", () => {});
  const answered = once(sending, "response");
  feed(sending);
  const [response] = await answered;
  const answer = { status: response.statusCode, text: await text(response) };
  sending.destroy();
  return answer;
}

function endlessly(sending) {
  const chunk = Buffer.alloc(64 * KIB, " ");
  const write = () => {
    while (!sending.destroyed && sending.write(chunk));
  };
  sending.on("drain", write);
  write();
}

// Several of these wait out one of the server's own periods of 10 s, so they wait together.
describe.concurrent("limits", () => {
  test("a body that trickles in is refused, and holds up no other", async ({ defer, expect }) => {
    const { user } = await startCapped(defer);
    await user.apply(channel("in"));

    const slow = upload(user.addressOf("channel/in"), eventHeaders("slow"), (sending) => {
      const drip = setInterval(() => sending.write("x"), 700);
      sending.on("response", () => clearInterval(drip)).on("close", () => clearInterval(drip));
    });
    await user.send("channel/in", "quick");

    expect(await slow).toEqual(refusal(408, "10 s for each 64 KiB"));
  });

  test("a full dead-letter store keeps failed events in their channel", async ({
    defer,
    service,
    expect,
  }) => {
    const { user, process } = await startCapped(defer, "--max-dead-letters", "50");
    const receiver = await service(({ id }) => (id.startsWith("bad") ? 400 : 202));
    await user.apply(channel("in"), subscription("out", "in", at(receiver)));
    // More are left over than a replica has calls in flight.
    const failing = ids(150, "bad");

    await sendMany(user, "channel/in", failing);
    await expect.poll(() => distinct(receiver.ids)).toEqual(failing.toSorted());
    await sendMany(user, "channel/in", ids(100, "good"));
    await expect.poll(() => receiver.ids.filter((id) => id.startsWith("good"))).toHaveLength(100);
    await expect.poll(() => process.stderr).toContain("50 are stored (--max-dead-letters)");
    const stored = eventIdsOf(await user.deadLetters());
    expect(stored).toHaveLength(50);
    expect((await user.cli(["delete", "channel/in"])).stderr).toContain("100 undelivered events");

    const mended: string[] = [];
    receiver.behaviour = ({ id }) => (mended.push(id), 202);
    await user.must(["dead", "purge", "--all"]);
    await user.drained("channel/in");
    const later = eventIdsOf(await user.deadLetters());
    expect(later).not.toEqual([]);
    expect(distinct([...stored, ...later, ...mended])).toEqual(failing.toSorted());
  });

  test("input past each default limit gets a refusal that names it", async ({
    defer,
    service,
    expect,
  }) => {
    const { user } = await startCapped(defer);
    const receiver = await service();
    await user.apply(channel("in"), subscription("out", "in", at(receiver)));
    const withNote = (bytes) => ({ ...eventHeaders("noted"), "ce-note": "x".repeat(bytes) });
    const structured = (more) => JSON.stringify(jsonEvent("over", more));
    const manyAttributes = Object.fromEntries(ids(400_000, "a").map((name) => [name, 1]));

    expect((await post(user, "largest", MIB)).status).toBe(202);
    expect((await user.post("channel/in", withNote(31 * KIB))).status).toBe(202);
    expect(await post(user, "over", MIB + 1)).toMatchObject(refusal(413, "--max-event-bytes"));
    for (const [headers, body, flag] of [
      [STRUCTURED, structured({ data: "x".repeat(MIB + 1) }), "--max-event-bytes"],
      [withNote(33 * KIB), "", "--max-attribute-bytes"],
      [STRUCTURED, structured(manyAttributes), "--max-attribute-bytes"],
      [BATCH, JSON.stringify(ids(1_001).map((id) => jsonEvent(id))), "--max-batch-events"],
      [BATCH, `[${`${structured({})},`.repeat(200_000)}{}]`, "--max-batch-events"],
      [BATCH, `[${" ".repeat(16 * MIB)}]`, "--max-batch-bytes"],
    ] as const) {
      expect(await user.post("channel/in", headers, body)).toMatchObject(refusal(413, flag));
    }
    expect(await user.post("channel/in", withNote(200 * KIB))).toMatchObject(
      refusal(431, "--max-attribute-bytes"),
    );
    for (const [url, headers, naming] of [
      [user.addressOf("channel/in"), eventHeaders("endless"), "--max-event-bytes"],
      [user.addressOf("channel/in"), STRUCTURED, "--max-event-bytes"],
      [user.addressOf("channel/in"), BATCH, "--max-batch-bytes"],
      [user.resourceUrl("Channel"), { "content-type": "application/json" }, "control request"],
    ]) {
      expect(await upload(url, headers, endlessly)).toEqual(refusal(413, naming));
    }

    await user.drained("channel/in");
    expect(receiver.ids.toSorted()).toEqual(["largest", "noted"]);
  });

  test("the gateway's flags set the limits of every service", async ({
    defer,
    service,
    expect,
  }) => {
    const { url } = await startConfiguredNats(defer);
    const serve = (name, ...args) =>
      startServer(defer, ["serve", name, "--nats", url, ...args], CAPPED);
    const limits = ["--max-event-bytes", "2KiB", "--max-batch-events", "2", "--max-steps", "1"];
    const [gateway] = await Promise.all([
      serve("gateway", ...limits),
      serve("channel"),
      serve("subscription", "--max-event-bytes", "1MiB"),
    ]);
    const user = new User(gateway.url);
    const wordy = await service((call) => ({ ...echo(call), body: Buffer.alloc(2 * KIB + 1) }));
    const reply = ref("Channel", "next");
    await user.apply(
      channel("in"),
      channel("next"),
      subscription("out", "in", at(wordy), { reply }),
    );

    expect(await post(user, "over", 2 * KIB + 1)).toMatchObject(refusal(413, "2048 bytes"));
    expect(
      await postBatch(
        user,
        ids(3).map((id) => jsonEvent(id)),
      ),
    ).toMatchObject(refusal(413, "of 2 events"));
    await expect(user.store(sequence("long", [at(wordy), at(wordy)]))).rejects.toThrow(
      "--max-steps",
    );
    await user.send("channel/in", "a");
    await user.drained("channel/in");
    const [letter] = await user.deadLetters();
    expect(letter.reason).toBe("reply");
    expect(atob(letter.event.knativeerrordata)).toContain("2048 bytes (--max-event-bytes)");
  });

  test("a manifest past a limit gets a refusal that names it", async ({
    defer,
    service,
    expect,
  }) => {
    const { user } = await startCapped(defer);
    const step = at(await service());
    const levels = ids(12, "").map((n) => `l${+n + 1}: &l${+n + 1} [${`*l${n},`.repeat(9)}]`);
    const nested = "[".repeat(100_000) + "]".repeat(100_000);
    const flows = [
      sequence("long", Array(101).fill(step)),
      parallel("wide", Array(101).fill({ subscriber: step })),
    ];

    for (const [stdin, naming] of [
      [`# ${"x".repeat(8 * MIB)}`, "8 MiB (--max-manifest-bytes)"],
      [`spec: ${nested}`, "nested deeper than the limit of 64"],
      [["l0: &l0 lol", ...levels].join("\n"), "aliases expand to more than the limit of 8 MiB"],
      [JSON.stringify(flows), "--max-steps"],
    ]) {
      const { code, stderr } = await user.cli(["apply", "-f", "-"], { ...CAPPED, stdin });
      expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(naming) });
    }
    for (const flow of flows) {
      const { status, body } = await request("POST", user.resourceUrl(flow.kind), flow);
      expect({ status, text: body.message }).toEqual(refusal(422, "--max-steps"));
    }
    const deep = JSON.stringify(channel("deep", { delivery: "HERE" })).replace('"HERE"', nested);
    expect((await request("POST", user.resourceUrl("Channel"), deep)).status).toBe(422);
    const patch = `[{"op": "add", "path": "/spec/delivery", "value": ${nested}}]`;
    const patched = await request(
      "PATCH",
      user.resourceUrl("Channel", "deep"),
      patch,
      "application/json-patch+json",
    );
    expect(patched.status).toBe(422);
    const crowded = `[${"{},".repeat(10_000_000)}{}]`;
    const { status, body } = await request("POST", user.resourceUrl("Channel"), crowded);
    expect({ status, text: body.message }).toEqual(refusal(413, "control request"));

    const stdin = JSON.stringify(sequence("longest", Array(100).fill(step)));
    expect((await millrace(["validate", "-f", "-"], { stdin })).code).toBe(0);
    await user.apply(channel("still-up"));
  });

  test("a full channel answers 429, and recovers once there is room", async ({
    defer,
    service,
    expect,
  }) => {
    const { user } = await startCapped(defer, "--max-backlog", "5");
    const receiver = await service(() => 503);
    await user.apply(...holding(receiver), channel("other"));

    const { accepted, answer } = await fill(user);
    expect(accepted).toHaveLength(5);
    expect(answer).toMatchObject(refusal(429, "full, at 5 waiting events (--max-backlog)"));
    expect(answer.headers.get("retry-after")).toBe("1");
    await user.send("channel/other", "elsewhere");

    receiver.behaviour = () => 202;
    await user.drained("channel/in");
    await user.send("channel/in", "later");
    await expect.poll(() => distinct(receiver.ids)).toEqual([...accepted, "later"]);
  });

  test("so does one that is full by --max-backlog-bytes", async ({ defer, service, expect }) => {
    const { user } = await startCapped(defer, "--max-backlog-bytes", "100KiB");
    const receiver = await service(() => 503);
    await user.apply(...holding(receiver));

    const { accepted, answer } = await fill(user, 30 * KIB);
    expect(accepted).toHaveLength(3);
    expect(answer).toMatchObject(refusal(429, "102400 bytes (--max-backlog-bytes)"));

    receiver.behaviour = () => 202;
    await user.drained("channel/in");
    // No wait would make room for this one.
    expect(await post(user, "over", 101 * KIB)).toMatchObject(refusal(413, "--max-backlog-bytes"));
    expect((await post(user, "later", 30 * KIB)).status).toBe(202);
    await expect.poll(() => distinct(receiver.ids)).toEqual([...accepted, "later"]);
  });

  test("a reply waits for a full channel, up to its timeout", async ({
    defer,
    service,
    expect,
  }) => {
    const { user } = await startCapped(defer, "--max-backlog", "2");
    const [step, receiver] = [await service(replying), await service(() => 503)];
    const feeding = (name, timeout) => [
      channel(name),
      subscription(name, name, at(step), { reply: ref("Channel", "in"), delivery: { timeout } }),
    ];
    await user.apply(...holding(receiver), ...feeding("patient", "5m"), ...feeding("hasty", "3s"));
    await user.send("channel/in", "a", "b");

    await user.send("channel/patient", "waits");
    await user.send("channel/hasty", "dies");
    await user.drained("channel/hasty");
    const letters = await user.deadLetters();
    expect(letters).toMatchObject([{ code: 429, event: { id: "dies" } }]);
    expect(atob(letters[0].event.knativeerrordata)).toMatch(/channel\/in is full.*--max-backlog/);

    receiver.behaviour = () => 202;
    await user.drained("channel/patient");
    await expect.poll(() => distinct(receiver.ids)).toEqual(["a", "b", "waits"]);
    expect(step.ids.toSorted()).toEqual(["dies", "waits"]);
  });

  test.for([
    ["server", "", "max_file_store: 2MB"],
    [
      "account",
      "accounts { a: { jetstream: { max_file: 2MB }, users: [{ user: me }] } }\nno_auth_user: me",
      "",
    ],
  ])(
    "the %s's storage limit refuses, and recovers",
    async ([, config, limit], { defer, service, expect }) => {
      const { url } = await startConfiguredNats(defer, config, limit);
      const user = new User((await startServer(defer, ["up", "--nats", url], CAPPED)).url);
      const receiver = await service(() => 503);
      await user.apply(...holding(receiver));

      const { accepted, answer } = await fill(user, 300 * KIB);
      expect(answer).toMatchObject(refusal(503, "JetStream has reached its storage limit"));

      const taken: string[] = [];
      receiver.behaviour = ({ id }) => (taken.push(id), 202);
      await user.drained("channel/in");
      await expect.poll(async () => (await post(user, "later", 300 * KIB)).status).toBe(202);
      await expect.poll(() => distinct(taken)).toEqual([...accepted, "later"]);
    },
  );

  test("a --max-backlog below the backlog loses nothing, and holds once it fits", async ({
    defer,
    service,
    expect,
  }) => {
    const data = ["--data", await scratchFolder(defer)];
    const receiver = await service(() => 503);
    const before = await startCapped(defer, ...data);
    await before.user.apply(...holding(receiver));
    await sendMany(before.user, "channel/in", ids(10));
    await before.process.stop();

    const { user, nats } = await startCapped(defer, ...data, "--max-backlog", "3");
    await user.apply(...holding(receiver), channel("proof-of-a-turn"));
    const taken: string[] = [];
    receiver.behaviour = ({ id }) => (id.startsWith("e") ? (taken.push(id), 202) : 503);
    await user.drained("channel/in");
    expect(distinct(taken)).toEqual(ids(10));

    // A stream has room for as many finished events as waiting ones.
    await expect.poll(() => limitsOf(nats, /_channel_/)).toEqual([6, 6]);
    expect((await fill(user, 0, "new")).accepted).toHaveLength(3);
  });

  test("a --max-dead-letters below what is stored loses nothing, and holds once that fits", async ({
    defer,
    service,
    expect,
  }) => {
    const data = ["--data", await scratchFolder(defer)];
    const receiver = await service(() => 400);
    const before = await startCapped(defer, ...data);
    await before.user.apply(channel("in"), subscription("out", "in", at(receiver)));
    await sendMany(before.user, "channel/in", ids(10));
    await before.user.drained("channel/in");
    await before.process.stop();

    const { user, process, nats } = await startCapped(defer, ...data, "--max-dead-letters", "3");
    expect(eventIdsOf(await user.deadLetters())).toEqual(ids(10));
    await user.must(["dead", "purge", "--limit", "8", "--all"]);

    await expect.poll(() => limitsOf(nats, /_dead$/)).toEqual([3]);
    await user.send("channel/in", "fits", "waits");
    await expect.poll(() => process.stderr).toContain("3 are stored (--max-dead-letters)");
    expect(await user.deadLetters()).toHaveLength(3);
  });
});

test("many large bodies at once are all accepted", async ({ defer, service }) => {
  const { user } = await startCapped(defer);
  const receiver = await service();
  await user.apply(channel("in"), subscription("out", "in", at(receiver)));
  const data = "x".repeat(MIB - 2);
  const batches = ids(6, "batch").map((batch) => ids(15, `${batch}-`));

  const answers = await Promise.all([
    ...ids(100).map((id) => post(user, id, MIB)),
    ...batches.map((batch) =>
      postBatch(
        user,
        batch.map((id) => jsonEvent(id, { data })),
      ),
    ),
  ]);
  await user.drained("channel/in");

  expect(distinct(answers.map(({ status, text }) => `${status}${text}`))).toEqual(["202"]);
  expect(distinct(receiver.ids)).toEqual([...ids(100), ...batches.flat()].toSorted());
});
