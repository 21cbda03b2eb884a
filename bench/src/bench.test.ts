import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { growthOf } from "./cases/data-folder.ts";
import { ArrivalCounter } from "./load/arrival-counter.ts";
import { httpReader } from "./load/http-reader.ts";
import { fullLoad } from "./load/loads.ts";
import { Subscriber } from "./load/subscriber.ts";
import { inTurns, percentile, ratioOf, spreadOf } from "./measure/statistics.ts";
import { takeTurn } from "./measure/turn.ts";
import { eventHeaders } from "./relays/event-headers.ts";
import { figureOf } from "./report/results.ts";

describe("statistics", () => {
  test.each([
    [[7], { median: 7, least: 7, most: 7 }],
    [[100, 9, 20], { median: 20, least: 9, most: 100 }],
    [[4, 1, 2, 10], { median: 3, least: 1, most: 10 }],
  ])("the spread of %j", (values, want) => {
    expect(spreadOf(values)).toEqual(want);
  });

  test("a percentile is the value at the nearest rank", () => {
    const values = Array.from({ length: 200 }, (_, index) => 200 - index);
    expect([50, 99, 100].map((percent) => percentile(values, percent))).toEqual([100, 198, 200]);
  });

  test("a ratio is taken within each round, not between the medians", () => {
    expect(ratioOf([10, 40, 30], [20, 80, 30])).toEqual({ median: 0.5, least: 0.5, most: 1 });
  });

  test("each round starts with the next contender", () => {
    const orders = [0, 1, 2, 3].map((round) => inTurns(["a", "b", "c"], round).join(""));
    expect(orders).toEqual(["abc", "bca", "cab", "abc"]);
  });

  test.each([
    ["at least", 2, true],
    ["at least", 2.1, false],
    ["at most", 2, true],
    ["at most", 1.9, false],
    ["under", 2.1, true],
    ["under", 2, false],
  ])("a median of 2 is %s %d: %s", (is, bound, holds) => {
    expect(figureOf("", spreadOf([1, 2, 3]), { is, bound }).holds).toBe(holds);
  });
});

test("an event is counted once, and one from an earlier turn is a repeat", () => {
  const counter = new ArrivalCounter(10);
  const ids = Array.from({ length: 3000 }, () => counter.issue());
  for (const id of ids) if (id !== 2500) counter.record(id);

  expect([counter.record(10), counter.record(9)]).toEqual([false, false]);
  expect(counter).toMatchObject({ arrived: 2999, repeated: 2 });
  expect(counter.describeMissing()).toBe("1 of 3000 events never arrived (id 2500)");
  expect(() => counter.record(3010)).toThrow("never sent");
  expect(() => counter.record(NaN)).toThrow("never sent");
});

test("HTTP messages are found wherever their bytes are cut", () => {
  const heads = ["A\r\nContent-Length: 6", "B\r\ntransfer-encoding: chunked", "C"];
  const bytes = Buffer.from(`${heads[0]}\r\n\r\nx\r\n\r\nx${heads[1]}\r\n\r\n0\r\n\r\nC\r\n\r\n`);
  for (let size = 1; size <= bytes.length; size++) {
    const found = [];
    const read = httpReader((head) => found.push(head));
    for (let at = 0; at < bytes.length; at += size) read(bytes.subarray(at, at + size));
    expect(found).toEqual(heads);
  }
});

test.each([
  [{ replies: 2 }, ["/step/0", "/step/1", "/"], "event 3 arrived"],
  [{ replies: 2 }, ["/"], "event 3 has passed 0 steps, not 2"],
  [{ replies: 2 }, ["/step/0", "/"], "event 3 has passed 1 steps, not 2"],
  [{ replies: 2 }, ["/step/1"], "event 3 has passed 0 steps, not 1"],
  [{ types: 200 }, ["/trigger/3"], "event 3 arrived"],
  [{ types: 200 }, ["/trigger/30"], "event 3 is for Trigger 3 alone"],
])("the subscriber of %j, called at %j, says that %s", async (flow, paths, verdict) => {
  const subscriber = await Subscriber.start({ bytes: 1, types: flow.types ?? 1 }, flow);
  onTestFinished(() => subscriber.close());
  const said = new Promise((resolve) => {
    subscriber.listener = {
      onEvent: (id) => resolve(`event ${id} arrived`),
      onFailure: ({ message }) => resolve(message),
    };
  });

  let source = "/bench";
  for (const path of paths) {
    const options = { method: "POST", headers: { "ce-id": "3", "ce-source": source }, body: "x" };
    // A faulty call gets no answer.
    const answer = await Promise.race([fetch(subscriber.url + path, options), said]);
    source = answer.headers?.get("ce-source");
  }

  expect(await said).toBe(verdict);
});

test("an event arrives once each Subscription has delivered it, whichever fail or repeat", async () => {
  const behaviour = { subscriptions: 2, failEvery: 2 };
  const subscriber = await Subscriber.start({ bytes: 1, types: 1 }, behaviour);
  onTestFinished(() => subscriber.close());
  let arrivals = 0;
  subscriber.listener = { onEvent: () => arrivals++, onFailure: expect.unreachable };

  const seen = [];
  for (const index of [0, 0, 1, 1]) {
    const options = { method: "POST", headers: { "ce-id": "3" }, body: "x" };
    const { status } = await fetch(`${subscriber.url}/subscription/${index}`, options);
    seen.push(`${status}, ${arrivals} arrived`);
  }

  expect(seen).toEqual(["202, 0 arrived", "202, 0 arrived", "503, 0 arrived", "202, 1 arrived"]);
});

test.each([
  [[1, 2, 3, 4, 5, 6], 2],
  [[0, 5, 4, 5, 4, 3], 1],
])("a data folder of the sizes %j has a growth of %d", (sizes, growth) => {
  expect(growthOf(sizes)).toBe(growth);
});

describe.runIf(process.platform === "linux")("a turn", () => {
  const WINDOW = 8;

  /** `pass` gets each event's number, and a function that delivers it. */
  async function turnThrough(
    pass,
    { status = 202, unfinished = 0, deadLetters = 0, timeoutMs = 30_000 } = {},
  ) {
    const shape = { bytes: 100, types: 1 };
    const subscriber = await Subscriber.start(shape);
    const { url } = subscriber;
    let taken = 0;
    const relayOne = async (incoming, response) => {
      const data = await buffer(incoming);
      response.writeHead(status).end();
      const options = { method: "POST", headers: eventHeaders(incoming.headers) };
      await pass(++taken, (body = data) =>
        request(url, options, (answer) => answer.resume())
          .on("error", () => {})
          .end(body),
      );
    };
    const server = createServer((incoming, response) => void relayOne(incoming, response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => {
      server.close();
      subscriber.close();
    });

    const address = new URL(`http://127.0.0.1:${server.address().port}`);
    const undelivered = async () => ({ unfinished, deadLetters });
    const relay = { address, pids: [process.pid], natsPids: [], undelivered };
    const loadTarget = { address, subscriber, shape, window: WINDOW, timeoutMs };
    const turn = await takeTurn({ relay, loadTarget }, () => fullLoad(loadTarget, 0.05));
    return { ...turn, taken };
  }

  test("counts each event that the relay took", async () => {
    const turn = await turnThrough((_, deliver) => deliver());
    expect(turn).toMatchObject({ events: turn.taken, repeated: 0 });
    expect(turn.relayPeakMb).toBeGreaterThan(10);
  });

  test("gives no credit for accepting faster than delivering", async () => {
    const turn = await turnThrough((_, deliver) => sleep(200).then(() => deliver()));
    expect(turn.events).toBe(WINDOW);
    expect(turn.seconds).toBeGreaterThan(0.19);
  });

  test("fails if the relay drops an event, though it repeats another", async () => {
    const lossy = (number, deliver) => {
      if (number === 1) deliver();
      if (number !== 2) deliver();
    };
    await expect(turnThrough(lossy, { timeoutMs: 700 })).rejects.toThrow(/^1 of \d+ events never/);
  });

  test("fails if the relay cuts an event short", async () => {
    await expect(turnThrough((_, deliver) => deliver("cut"))).rejects.toThrow("3 bytes, not 100");
  });

  test("fails if the relay refuses an event", async () => {
    await expect(turnThrough(() => {}, { status: 429 })).rejects.toThrow(/refused: .* 429/);
  });

  test("fails if the streams do not drain", async () => {
    const turn = turnThrough((_, deliver) => deliver(), { unfinished: 1, timeoutMs: 700 });
    await expect(turn).rejects.toThrow("did not drain");
  });

  test("fails if a delivery becomes a dead letter", async () => {
    const turn = turnThrough((_, deliver) => deliver(), { deadLetters: 1 });
    await expect(turn).rejects.toThrow("became dead letters");
  });
});
