import { once } from "node:events";
import { createConnection } from "node:net";
import { createInterface } from "node:readline";
import { expect } from "vitest";
import {
  attributesOf,
  base64,
  jsonEvent,
  STRUCTURED,
  settled,
  withHeaders,
} from "../harness/events.ts";
import {
  at,
  channel,
  eventHeaders,
  ref,
  replying,
  sequence,
  subscription,
  test,
} from "../harness/index.ts";

const MIB = 1024 * 1024;

/** Publishes a header block that nats.js would refuse to write, and waits until it is stored. */
async function publishRaw(url, subject, headerBlock, body) {
  const { hostname, port } = new URL(url);
  const socket = createConnection(Number(port), hostname);
  await once(socket, "connect");
  const sizes = `${headerBlock.length} ${headerBlock.length + body.length}`;
  socket.write('CONNECT {"verbose":false,"headers":true}\r\nSUB stored 1\r\n');
  socket.write(`HPUB ${subject} stored ${sizes}\r\n${headerBlock}${body}\r\n`, "latin1");
  try {
    for await (const line of createInterface(socket)) {
      if (line.startsWith("-ERR")) throw new Error(line);
      if (line.startsWith("{")) return expect(JSON.parse(line).seq).toBeGreaterThan(0);
    }
    throw new Error("NATS closed the connection");
  } finally {
    socket.destroy();
  }
}

test("a NATS client publishes into a Sequence in binary, structured or bare form", async ({
  user,
  service,
  nats,
}) => {
  const [step, end] = [await service(replying), await service()];
  await user.apply(sequence("flow", [at(step)], { reply: at(end) }));
  const { subject } = (await user.get("Sequence", "flow")).status.address;
  const asJson = (id) => JSON.stringify(jsonEvent(id, { subject: "a b", data: { total: 1 } }));
  const binary = {
    "CE-SpecVersion": "1.0",
    "Ce-Id": "binary",
    "ce-source": "test",
    "ce-type": "test.event",
    "ce-subject": "a%20b",
    "ce-datacontenttype": "application/json",
  };

  const acknowledgement = await nats.request(subject, '{"total":1}', withHeaders(binary));
  nats.publish(subject, asJson("structured"), withHeaders(STRUCTURED));
  nats.publish(subject, asJson("bare"));

  expect(acknowledgement.json()).toMatchObject({ seq: 1 });
  await expect.poll(() => end.ids.toSorted()).toEqual(["bare", "binary", "structured"]);
  for (const call of end.calls) {
    expect(attributesOf(call)).toEqual(jsonEvent(call.id, { subject: "a%20b" }));
    expect(call.headers["content-type"]).toBe("application/json");
    expect(call.body.toString()).toBe('{"total":1}');
  }
});

test("a NATS client hears a dead letter, with its data, on the advisory subject", async ({
  user,
  service,
  nats,
}) => {
  const step = await service(() => ({ status: 422, body: "no stock" }));
  await user.apply(channel("in"), subscription("ship.v1", "in", { uri: `${step.url}/ship` }));
  const subject = `millrace.advisory.dead.${user.namespace}.subscriptions.ship_v1`;
  const advisories = nats.subscribe(subject)[Symbol.asyncIterator]();
  await nats.flush();

  await user.send("channel/in", "a");
  const { value: letter } = await advisories.next();

  const names = letter.headers.keys().filter((name) => name.startsWith("ce-"));
  expect(
    Object.fromEntries(names.map((name) => [name.slice(3), letter.headers.get(name)])),
  ).toEqual(
    jsonEvent("a", {
      datacontenttype: "application/json",
      knativeerrordest: `${step.url}/ship`,
      knativeerrorcode: "422",
      knativeerrordata: base64("no stock"),
    }),
  );
  expect(letter.string()).toBe('{"id":"a"}');
  expect(await user.deadLetters("subscription/ship.v1")).toMatchObject([{ event: { id: "a" } }]);
});

test("a replay resumes at the failed step, and reaches no other Subscription", async ({
  user,
  service,
  nats,
}) => {
  const [first, failing] = [await service(replying), await service(() => 500)];
  const [bystander, end] = [await service(), await service()];
  await user.apply(
    sequence("flow", [at(first)], { reply: ref("Channel", "middle") }),
    channel("middle"),
    subscription("failing", "middle", at(failing), { reply: at(end) }),
    subscription("bystander", "middle", at(bystander)),
  );
  nats.publish(user.subjectOf("sequence/flow"), JSON.stringify(jsonEvent("a")));
  await expect.poll(() => failing.ids).toEqual(["a"]);
  await user.drained("channel/middle");

  failing.behaviour = replying;
  await user.must(["dead", "replay", "--all"]);
  await user.drained("channel/middle");

  expect([first, failing, bystander, end].map(({ calls }) => calls.length)).toEqual([1, 2, 1, 1]);
  expect(attributesOf(end.calls[0])).toEqual(jsonEvent("a"));
});

test("Nats-Msg-Id drops a resend, and neither it nor its kin are forwarded", async ({
  user,
  service,
  nats,
}) => {
  const [step, end] = [await service(replying), await service(() => 500)];
  await user.apply(
    sequence("north", [at(step)], { reply: ref("Channel", "out") }),
    sequence("south", [at(step)], { reply: ref("Channel", "out") }),
    channel("out"),
    subscription("end", "out", at(end)),
  );
  const publish = async (flow, more = {}) => {
    const headers = withHeaders({ ...eventHeaders("a"), "Nats-Msg-Id": "order-1", ...more });
    return (await nats.request(user.subjectOf(`sequence/${flow}`), "{}", headers)).json();
  };

  expect(await publish("north")).not.toHaveProperty("duplicate");
  expect(await publish("north")).toMatchObject({ duplicate: true });
  // Forwarded, either header would have the shared Channel or the dead letters refuse this one.
  expect(await publish("south", { "Nats-Expected-Last-Sequence": "0" })).toMatchObject({ seq: 1 });
  await expect.poll(() => end.ids).toEqual(["a", "a"]);
  await user.drained("channel/out");

  const names = [...step.calls, ...end.calls].flatMap(({ headers }) => Object.keys(headers));
  expect(step.ids).toEqual(["a", "a"]);
  expect(names.filter((name) => name.startsWith("nats-"))).toEqual([]);
  expect(await user.deadLetters()).toHaveLength(2);
});

test("junk becomes dead letters that carry it, and the next event arrives", async ({
  user,
  service,
  nats,
}) => {
  const [step, sink] = [await service(), await service()];
  const delivery = { retry: 3, deadLetterSink: at(sink) };
  await user.apply(channel("in"), subscription("step", "in", at(step), { delivery }));
  const junk: [body: string | Uint8Array, headers?: Record<string, string>][] = [
    ["not JSON"],
    [""],
    [Buffer.of(0xff, 0xfe, 0x00)],
    ["null"],
    ['{"order":1}'],
    ["[".repeat(100_000)],
    [JSON.stringify([jsonEvent("batch")])],
    ["no id", { "ce-specversion": "1.0", "ce-source": "s", "ce-type": "t" }],
    ["bad time", { ...eventHeaders("a"), "ce-time": "yesterday" }],
    ["long attributes", { ...eventHeaders("a"), "ce-long": "x".repeat(60_000) }],
    [Buffer.alloc(MIB + 1), eventHeaders("a")],
  ];

  for (const [body, headers = {}] of junk) {
    await nats.request(user.subjectOf("channel/in"), body, withHeaders(headers));
  }
  await user.send("channel/in", "valid");
  await settled(user, "channel/in");

  const bodies = junk.map(([body]) => base64(body)).toSorted();
  const letters = await user.deadLetters();
  expect(step.ids).toEqual(["valid"]);
  expect(letters).toMatchObject(junk.map(() => ({ reason: "malformed", attempts: 1 })));
  expect(letters.map(({ event }) => event.data_base64 ?? "").toSorted()).toEqual(bodies);
  expect(sink.calls.map(({ body }) => base64(body)).toSorted()).toEqual(bodies);

  // Without the attribute that was too long to keep, that message would pass for an event.
  const replay = await user.cli(["dead", "replay", "--all"]);
  await user.drained("channel/in");
  expect(replay.stdout).toBe(`${junk.length - 1} dead letters replayed\n`);
  expect(replay.stderr).toContain("1 dead letter kept: the original headers were too large");
  expect(step.ids).toEqual(["valid"]);
  expect(await user.deadLetters()).toHaveLength(junk.length);
});

test("headers that a NATS client cannot parse make a dead letter, and stop nothing", async ({
  mesh,
  user,
  service,
}) => {
  const step = await service();
  await user.apply(channel("in"), subscription("step", "in", at(step)));
  const blocks = {
    "space in a name": "NATS/1.0\r\nbad name: x\r\n\r\n",
    "byte in a name": "NATS/1.0\r\nb\xffd: x\r\n\r\n",
    "no name": "NATS/1.0\r\n: x\r\n\r\n",
    "no colon": "NATS/1.0\r\nce-specversion\r\n\r\n",
    "line feed in a value": "NATS/1.0\r\ntraceparent: a\nb\r\n\r\n",
    "a status": "NATS/1.0 408 Request Timeout\r\n\r\n",
    "no header block": "nonsense",
  };

  for (const [body, block] of Object.entries(blocks)) {
    await publishRaw(mesh.nats, user.subjectOf("channel/in"), block, body);
  }
  await user.send("channel/in", "valid");
  await user.drained("channel/in");

  const bodies = Object.keys(blocks).toSorted();
  const letters = await user.deadLetters();
  expect(step.ids).toEqual(["valid"]);
  expect(letters).toMatchObject(bodies.map(() => ({ reason: "malformed" })));
  expect(letters.map(({ event }) => atob(event.data_base64)).toSorted()).toEqual(bodies);
});

test("junk on an advisory subject can be listed and purged", async ({ mesh, user }) => {
  const subject = `millrace.advisory.dead.${user.namespace}.subscriptions.stray`;

  await publishRaw(mesh.nats, subject, "NATS/1.0\r\nbad name: x\r\n\r\n", "one");
  await publishRaw(mesh.nats, subject, "NATS/1.0\r\nMillrace-Time: never\r\n\r\n", "two");

  expect(await user.must(["dead", "list"])).toMatch(/(subscription\/stray.*malformed.*){2}/s);
  expect(await user.must(["dead", "purge", "--all"])).toBe("2 dead letters purged\n");
});
