import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect } from "vitest";
import { attributesOf, BATCH, jsonEvent, STRUCTURED, withHeaders } from "../harness/events.ts";
import {
  at,
  channel,
  echo,
  eventHeaders,
  sequence,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const DATA = JSON.stringify({ order: 1042, note: "é".repeat(100_000) });
/** 20 KB that expand to 20 MB. */
const BOMB = gzipSync(Buffer.alloc(20_000_000));

const CODINGS = [
  ["gzip", gzipSync],
  ["X-GZIP", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
  ["identity", (text) => Buffer.from(text)],
  ["deflate, gzip", (text) => gzipSync(deflateSync(text))],
] as const;

const encodedAs = (coding, id = "a") => ({ ...eventHeaders(id), "content-encoding": coding });

async function listening(user, service) {
  const subscriber = await service();
  await user.apply(channel("in"), subscription("out", "in", at(subscriber)));
  return subscriber;
}

async function bodiesAt(user, subscriber, target = "channel/in") {
  await user.drained(target);
  return subscriber.calls.map(({ body }) => body.toString());
}

async function explanations(user) {
  const letters = await user.deadLetters();
  return Object.fromEntries(letters.map(({ event }) => [event.id, atob(event.knativeerrordata)]));
}

describe("a compressed event", () => {
  test("is delivered decompressed, in each coding and mode", async ({ user, service }) => {
    const subscriber = await listening(user, service);
    const event = jsonEvent("json", { data: JSON.parse(DATA) });
    const gzip = { "content-encoding": "gzip" };

    for (const [coding, encode] of CODINGS) {
      await user.post("channel/in", encodedAs(coding), encode(DATA));
    }
    await user.post("channel/in", { ...STRUCTURED, ...gzip }, gzipSync(JSON.stringify(event)));
    await user.post("channel/in", { ...BATCH, ...gzip }, gzipSync(JSON.stringify([event])));

    expect(await bodiesAt(user, subscriber)).toEqual(Array(CODINGS.length + 2).fill(DATA));
    expect(subscriber.calls.filter(({ headers }) => "content-encoding" in headers)).toEqual([]);
  });

  test.for([
    ["an unknown coding", "zstd", DATA, 415, '"zstd" is not one of gzip, deflate, br'],
    ["endless codings", "gzip, gzip, gzip, gzip", DATA, 415, "4 codings"],
    ["bytes that are not gzip", "gzip", DATA, 400, "not the gzip"],
    ["gzip that is cut short", "gzip", gzipSync(DATA).subarray(0, 99), 400, "not the gzip"],
    ["too much inside", "gzip", BOMB, 413, "--max-event-bytes"],
    ["too much inside an inner coding", "gzip, gzip", gzipSync(BOMB), 413, "decompressed"],
  ] as const)("is refused for %s", async ([, coding, body, status, cause], { user, service }) => {
    const subscriber = await listening(user, service);

    const answer = await user.post("channel/in", encodedAs(coding), body);

    expect(answer).toMatchObject({ status, text: expect.stringContaining(cause) });
    expect(answer.headers.has("accept-encoding")).toBe(status === 415);
    expect(await bodiesAt(user, subscriber)).toEqual([]);
  });

  test("on NATS is found, and is delivered decompressed or kept as a dead letter", async ({
    user,
    service,
    nats,
  }) => {
    const subscriber = await listening(user, service);
    const subject = user.subjectOf("channel/in");
    await user.must(["pause", "channel/in"]);

    await nats.request(subject, gzipSync(DATA), withHeaders(encodedAs("gzip", "good")));
    await nats.request(subject, BOMB, withHeaders(encodedAs("gzip", "bomb")));
    await nats.request(subject, DATA, withHeaders(encodedAs("lz4", "unknown")));
    expect(await user.must(["find", "channel/in", "--where", "data.order=1042"])).toContain("good");
    await user.must(["resume", "channel/in"]);

    expect(await bodiesAt(user, subscriber)).toEqual([DATA]);
    const letters = await user.deadLetters();
    expect(letters.map(({ event }) => atob(event.knativeerrordata)).toSorted()).toEqual([
      expect.stringContaining('"lz4"'),
      expect.stringContaining("decompressed, is over the limit"),
    ]);
  });
});

describe("a compressed answer", () => {
  const ANSWERS = {
    good: ["gzip", gzipSync(DATA)],
    bomb: ["gzip", BOMB],
    broken: ["gzip", DATA],
    unknown: ["zstd", DATA],
  };

  test.for(["a reply", "wrapped data"])(
    "goes on decompressed as %s, or makes a dead letter",
    async (form, { user, service }) => {
      const step = await service((call) => {
        const [coding, body] = ANSWERS[call.id];
        const own = { "content-encoding": coding, "content-type": "application/json" };
        return { headers: form === "a reply" ? echo(call, own).headers : own, body };
      });
      const next = await service();
      await user.apply(sequence("flow", [at(step), at(next)], { delivery: { onNoReply: "wrap" } }));

      await user.send("sequence/flow", ...Object.keys(ANSWERS));

      expect(await bodiesAt(user, next, "sequence/flow")).toEqual([DATA]);
      expect(await explanations(user)).toEqual({
        bomb: expect.stringContaining("over the limit"),
        broken: expect.stringContaining("not the gzip"),
        unknown: expect.stringContaining('"zstd"'),
      });
    },
  );

  test("is readable in a dead letter, and harmless where nobody wants it", async ({
    user,
    service,
  }) => {
    const step = await service(({ id }) =>
      id === "refused"
        ? { status: 422, headers: { "content-encoding": "gzip" }, body: gzipSync("card declined") }
        : { status: 200, headers: { "content-encoding": "zstd" }, body: "?" },
    );
    await user.apply(sequence("flow", [at(step)]));

    await user.send("sequence/flow", "refused", "taken");
    await user.drained("sequence/flow");

    expect(await explanations(user)).toEqual({ refused: "card declined" });
  });
});

test("headers as real SDKs write them are accepted", async ({ user, service }) => {
  const subscriber = await listening(user, service);
  const { "content-type": _, ...untyped } = eventHeaders("alone");
  const sent = [
    { ...eventHeaders("equal"), "ce-datacontenttype": "application/json" },
    {
      ...untyped,
      "ce-id": "charset",
      "ce-datacontenttype": "Text/CSV",
      "content-type": "text/csv; charset=utf-8",
    },
    { ...untyped, "ce-datacontenttype": "application/xml" },
    { ...eventHeaders("percent"), "ce-subject": "50%debit" },
  ];

  for (const headers of sent) await user.post("channel/in", headers, Buffer.from("{}"));
  await user.drained("channel/in");

  const got = Object.fromEntries(subscriber.calls.map((call) => [call.id, call]));
  expect(got.equal.headers["content-type"]).toBe("application/json");
  expect(got.charset.headers["content-type"]).toBe("text/csv; charset=utf-8");
  expect(got.alone.headers["content-type"]).toBe("application/xml");
  expect(attributesOf(got.percent).subject).toBe("50%debit");
  expect(attributesOf(got.equal)).not.toHaveProperty("datacontenttype");
});

test("on NATS, the content type decides that an event is structured", async ({
  user,
  service,
  nats,
}) => {
  const subscriber = await listening(user, service);
  const event = JSON.stringify(jsonEvent("inner", { data: { order: 1 } }));

  const headers = withHeaders({ ...eventHeaders("outer"), ...STRUCTURED });
  await nats.request(user.subjectOf("channel/in"), event, headers);

  expect(await bodiesAt(user, subscriber)).toEqual(['{"order":1}']);
  expect(subscriber.ids).toEqual(["inner"]);
});

test("the publish token is taken from the address too, and is never logged", async ({ defer }) => {
  const env = { MILLRACE_PUBLISH_TOKEN: "pub+lish/token=", MILLRACE_ADMIN_TOKEN: "admin-token" };
  const { url, process } = await startUp(defer, ["--log-level", "debug"], { env });
  const user = new User(url);
  await user.must(["apply", "-f", "-", "--wait"], { stdin: JSON.stringify(channel("in")), env });
  const statusAt = async (address, method = "POST") =>
    (await fetch(address, { method, headers: eventHeaders("a") })).status;
  const ingress = (token) => `${user.addressOf("channel/in")}?a=1&access_token=${token}`;

  expect(await statusAt(ingress(encodeURIComponent(env.MILLRACE_PUBLISH_TOKEN)))).toBe(202);
  expect(await statusAt(ingress(env.MILLRACE_PUBLISH_TOKEN))).toBe(202);
  expect(await statusAt(ingress(env.MILLRACE_PUBLISH_TOKEN), "OPTIONS")).toBe(200);
  expect(await statusAt(ingress("wrong-token"))).toBe(401);
  expect(await statusAt(ingress("admin-token"))).toBe(401);
  expect(await statusAt(`${user.resourceUrl("Channel")}?access_token=admin-token`, "GET")).toBe(
    401,
  );

  await process.stop();
  expect(process.stderr).not.toMatch(/lish.{1,3}token|wrong-token|admin-token/);
});
