import { describe } from "vitest";
import { base64, sendMany } from "../harness/events.ts";
import { at, channel, ids, sequence, subscription, test } from "../harness/index.ts";

const QUICK = { backoffDelay: "10ms" };
const ACK_WAIT_MS = 10_000;

const oneStep = (step, delivery) => sequence("flow", [{ ...at(step), delivery }]);

/** The waits that were shorter than asked. A busy machine may make any of them longer. */
const earlyWaits = ({ calls }, leastMs) =>
  leastMs
    .map((least, index) => ({ least, waited: calls[index + 1].at - calls[index].at }))
    .filter(({ least, waited }) => waited < least);

const callsById = ({ calls }) => Object.fromEntries(calls.map(({ id, attempt }) => [id, attempt]));

// These tests mostly wait, so they do it together.
describe.concurrent("retries", () => {
  test("a call that takes three times the ack wait is made once", async ({
    user,
    service,
    expect,
  }) => {
    const slow = await service((_call, response) => {
      setTimeout(() => response.writeHead(202).end(), 3 * ACK_WAIT_MS);
      return undefined;
    });
    await user.apply(oneStep(slow, { retry: 3 }));

    await user.send("sequence/flow", "a");
    await user.drained("sequence/flow");

    expect(slow.ids).toEqual(["a"]);
    expect(await user.deadLetters()).toEqual([]);
  });

  test("a wait that is longer than the ack wait is kept", async ({ user, service, expect }) => {
    const step = await service(({ attempt }) => (attempt === 1 ? 500 : 202));
    await user.apply(oneStep(step, { retry: 1, backoffDelay: "12s" }));

    await user.send("sequence/flow", "a");
    await expect.poll(() => step.ids).toEqual(["a", "a"]);

    expect(earlyWaits(step, [12_000])).toEqual([]);
  });

  test.for([
    ["exponential", "PT0.2S", [200, 400, 800, 1_600]],
    ["linear", "PT0.3S", [300, 600, 900]],
  ] as const)(
    "%s backoff from %s retries no earlier than %j ms",
    async ([backoffPolicy, backoffDelay, waits], { user, service, expect }) => {
      const step = await service(() => 500);
      await user.apply(oneStep(step, { retry: waits.length, backoffPolicy, backoffDelay }));

      await user.send("sequence/flow", "a");
      await user.drained("sequence/flow");

      expect(step.calls).toHaveLength(waits.length + 1);
      expect(earlyWaits(step, waits)).toEqual([]);
      expect(await user.deadLetters()).toMatchObject([{ attempts: waits.length + 1 }]);
    },
  );

  test("a hundred doublings are capped, and never wrap to zero", async ({
    user,
    service,
    expect,
  }) => {
    const step = await service(() => 500);
    await user.apply(oneStep(step, { retry: 100, backoffDelay: "10ms", backoffMax: "20ms" }));

    await user.send("sequence/flow", "a");
    await user.drained("sequence/flow");

    expect(step.calls).toHaveLength(101);
    expect(earlyWaits(step, [10, ...Array(99).fill(20)])).toEqual([]);
  });

  test("the longest wait there can be does not wrap to zero", async ({ user, service, expect }) => {
    const [patient, marker] = [await service(() => 500), await service(() => 500)];
    await user.apply(
      channel("in"),
      subscription("patient", "in", at(patient), {
        delivery: { retry: 1, backoffDelay: "P365D" },
      }),
      subscription("marker", "in", at(marker), { delivery: { retry: 2 } }),
    );

    await user.send("channel/in", "a");
    await expect.poll(() => patient.ids).toContain("a");
    await user.drained("subscription/marker");

    expect(patient.ids).toEqual(["a"]);
  });

  test("only an event that uses up its retries goes to the sink", async ({
    user,
    service,
    expect,
  }) => {
    const step = await service(({ id, attempt }) => (id === "mends" && attempt === 3 ? 202 : 500));
    const sink = await service();
    await user.apply(oneStep(step, { retry: 3, ...QUICK, deadLetterSink: at(sink) }));

    await user.send("sequence/flow", "mends", "fails");
    await user.drained("sequence/flow");
    await expect.poll(() => sink.ids).toEqual(["fails"]);

    expect(callsById(step)).toEqual({ mends: 3, fails: 4 });
    expect(await user.deadLetters()).toMatchObject([{ attempts: 4, event: { id: "fails" } }]);
  });

  test("404, 408, 409, 429 and 5xx are retried, and other failures are not", async ({
    user,
    service,
    expect,
  }) => {
    const once = { 302: 1, 400: 1, 401: 1, 403: 1, 422: 1 };
    const attempts = { ...once, 404: 3, 408: 3, 409: 3, 429: 3, 500: 3, 503: 3 };
    const statuses = Object.keys(attempts);
    const [step, sink] = [await service(({ id }) => Number(id)), await service()];
    await user.apply(oneStep(step, { retry: 2, ...QUICK, deadLetterSink: at(sink) }));

    await user.send("sequence/flow", ...statuses);
    await user.drained("sequence/flow");
    await expect.poll(() => sink.ids.toSorted()).toEqual(statuses);

    expect(callsById(step)).toEqual(attempts);
    expect(sink.calls.map(({ headers }) => headers["ce-knativeerrorcode"])).toEqual(sink.ids);
  });

  test("a connection that breaks before or during the response is retried", async ({
    user,
    service,
    expect,
  }) => {
    const step = await service(({ id }, response) => {
      if (id === "before") response.destroy();
      else response.writeHead(200).write("half", () => response.destroy());
      return undefined;
    });
    await user.apply(oneStep(step, { retry: 1, ...QUICK }));

    await user.send("sequence/flow", "before", "during");
    await user.drained("sequence/flow");

    const letter = { reason: "network", code: 500, attempts: 2 };
    expect(callsById(step)).toEqual({ before: 2, during: 2 });
    expect(await user.deadLetters()).toMatchObject([letter, letter]);
  });

  test("a long backoff and a hung Subscription hold up no other event", async ({
    user,
    service,
    expect,
  }) => {
    const picky = await service(({ id }) => (id === "bad" ? 500 : 202));
    const hung = await service(() => undefined);
    await user.apply(
      channel("in"),
      subscription("picky", "in", at(picky), { delivery: { retry: 1, backoffDelay: "1h" } }),
      subscription("hung", "in", at(hung)),
    );
    await user.send("channel/in", "bad");
    await expect.poll(() => [picky.ids, hung.ids]).toEqual([["bad"], ["bad"]]);

    await sendMany(user, "channel/in", ids(100));

    await expect.poll(() => picky.ids.toSorted()).toEqual(["bad", ...ids(100)].toSorted());
  });

  test("the timeout ends a call with no response, or with a body that never ends", async ({
    user,
    service,
    expect,
  }) => {
    let open = 0;
    const step = await service(({ id }, response) => {
      const drip = id === "dripping" ? setInterval(() => response.write("."), 20) : undefined;
      if (id === "stalled") response.write("the start");
      open++;
      response.on("close", () => {
        clearInterval(drip);
        open--;
      });
      return undefined;
    });
    await user.apply(oneStep(step, { retry: 1, ...QUICK, timeout: "500ms" }));

    await user.send("sequence/flow", "silent", "stalled", "dripping");
    await user.drained("sequence/flow");

    const knativeerrordata = base64("dispatch error: no whole response within 500 ms");
    const letter = { reason: "timeout", code: 500, attempts: 2, event: { knativeerrordata } };
    expect(await user.deadLetters()).toMatchObject([letter, letter, letter]);
    await expect.poll(() => open).toBe(0);
  });

  test("a flood of a body is cut off, and its status stands", async ({ user, service, expect }) => {
    const step = await service(({ id }, response) => {
      const pour = () => response.write(Buffer.alloc(100_000, "x"));
      response.writeHead(Number(id)).on("drain", pour);
      pour();
      return undefined;
    });
    await user.apply(oneStep(step, {}));

    await user.send("sequence/flow", "200", "400");
    await user.drained("sequence/flow");

    expect(await user.deadLetters()).toMatchObject([
      { code: 400, event: { id: "400", knativeerrordata: base64("x".repeat(768)) } },
    ]);
  });

  test.for([
    ["429, in seconds", 429, () => "1"],
    // A date has no fractions, so this one is between one and two seconds away.
    ["503, as a date", 503, () => new Date(Date.now() + 2_000).toUTCString()],
  ] as const)(
    "Retry-After on a %s, lengthens the wait",
    async ([, status, retryAfter], { user, service, expect }) => {
      const step = await service(({ attempt }) =>
        attempt === 1 ? { status, headers: { "retry-after": retryAfter() } } : 202,
      );
      await user.apply(oneStep(step, { retry: 1, ...QUICK }));

      await user.send("sequence/flow", "a");
      await expect.poll(() => step.ids).toEqual(["a", "a"]);

      expect(earlyWaits(step, [1_000])).toEqual([]);
    },
  );

  // Obeying the hour would outlast the test.
  test.for([
    ["is capped by retryAfterMax", 429, "3600", { retryAfterMax: "600ms" }, 600],
    ["is ignored when retryAfterMax is zero", 429, "3600", { retryAfterMax: "PT0S" }, 200],
    ["is ignored on a 500", 500, "3600", {}, 200],
    ["is ignored when it cannot be read", 503, "soon", {}, 200],
    ["never shortens the backoff", 503, "0", {}, 200],
  ] as const)(
    "Retry-After %s",
    async ([, status, retryAfter, delivery, leastMs], { user, service, expect }) => {
      const step = await service(({ attempt }) =>
        attempt === 1 ? { status, headers: { "retry-after": retryAfter } } : 202,
      );
      await user.apply(oneStep(step, { retry: 1, ...delivery }));

      await user.send("sequence/flow", "a");
      await expect.poll(() => step.ids).toEqual(["a", "a"]);

      expect(earlyWaits(step, [leastMs])).toEqual([]);
    },
  );

  test("a redirect is a dead letter, and is never followed", async ({ user, service, expect }) => {
    const statuses = [301, 302, 303, 307, 308];
    const elsewhere = await service();
    const step = await service(({ id }) => ({
      status: Number(id),
      headers: { location: elsewhere.url },
    }));
    await user.apply(oneStep(step, { retry: 2, ...QUICK }));

    await user.send("sequence/flow", ...statuses.map(String));
    await user.drained("sequence/flow");

    const letters = await user.deadLetters();
    expect(letters.map(({ code }) => code).toSorted((a, b) => a - b)).toEqual(statuses);
    expect([step.calls.length, elsewhere.calls.length]).toEqual([5, 0]);
  });

  test("a Channel's retries go to those with no delivery, and its sink to those with none", async ({
    user,
    service,
    expect,
  }) => {
    const [step, shared, own] = [await service(() => 500), await service(), await service()];
    const to = (name, more = {}) => subscription(name, "in", { uri: `${step.url}/${name}` }, more);
    await user.apply(
      channel("in", { delivery: { retry: 2, ...QUICK, deadLetterSink: at(shared) } }),
      to("plain"),
      to("empty", { delivery: {} }),
      to("retries", { delivery: { retry: 1 } }),
      to("sink", { delivery: { deadLetterSink: at(own) } }),
    );

    await user.send("channel/in", "a");
    await user.drained("channel/in");

    const calls = (name) => step.calls.filter(({ path }) => path === `/${name}`).length;
    const failed = (sink) =>
      sink.calls.map(({ headers }) => new URL(headers["ce-knativeerrordest"]).pathname).toSorted();
    expect(["plain", "empty", "retries", "sink"].map(calls)).toEqual([3, 1, 2, 1]);
    await expect.poll(() => failed(shared)).toEqual(["/empty", "/plain", "/retries"]);
    await expect.poll(() => failed(own)).toEqual(["/sink"]);
  });
});
