import { expect } from "vitest";
import { bodiesOf, json, sendData } from "../harness/api.ts";
import { sendMany } from "../harness/events.ts";
import {
  at,
  broker,
  channel,
  endpoint,
  ids,
  parallel,
  ref,
  replying,
  sequence,
  subscription,
  test,
  trigger,
} from "../harness/index.ts";

const LONG = "9007199254740993";

test("a request is plain HTTP, and its result joins the event's untouched bytes", async ({
  user,
  service,
}) => {
  const api = await service(() => json(`{"id": ${LONG}, "price": 1.10}\n`, 201));
  const end = await service();
  const request = {
    method: "PUT",
    path: "/stock/{% data.sku %}",
    query: { order: "{% data.order %}" },
    headers: { "X-Order": "#{% data.order %}" },
    json: {
      order: "{% data.order %}",
      label: '{% "no. " & data.order %}',
      qty: "{% data.qty * 2 %}",
      gift: null,
    },
  };
  await user.apply(
    endpoint("api", { url: `${api.url}/v1/?shop=north` }, { headers: { "X-Shop": "north" } }),
    sequence("flow", [{ ref: "api", request, result: "stock" }, at(end)]),
  );

  const data = `{ "sku": "a/b c", "order": ${LONG},\n  "qty": 1.50 }`;
  const traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
  await sendData(user, "sequence/flow", "a", data, { traceparent });
  await user.drained("sequence/flow");

  const [call] = api.calls;
  expect(call).toMatchObject({
    method: "PUT",
    path: `/v1/stock/a%2Fb%20c?shop=north&order=${LONG}`,
    headers: {
      "x-order": `#${LONG}`,
      "x-shop": "north",
      "content-type": "application/json",
      traceparent,
    },
  });
  expect(call.headers["idempotency-key"]).toBeTruthy();
  expect(Object.keys(call.headers).filter((name) => /^(ce-|kn-|prefer)/.test(name))).toEqual([]);
  expect(bodiesOf(api)).toEqual([`{"order":${LONG},"label":"no. ${LONG}","qty":3,"gift":null}`]);
  expect(end.ids).toEqual(["a"]);
  expect(bodiesOf(end)).toEqual([
    data.replace("1.50", `1.50,"stock":{"id": ${LONG}, "price": 1.10}`),
  ]);
});

test("a result keeps text, nothing, or the parts that it picks", async ({ user, service }) => {
  const api = await service(({ path }) => {
    if (path === "/text") return { headers: { "content-type": "text/plain" }, body: "42" };
    if (path === "/empty") return 204;
    if (path === "/event") return { headers: { "ce-specversion": "broken" }, body: "{}" };
    return json({ items: [{ id: 7 }] }, 202, { location: "/jobs/7" });
  });
  const end = await service();
  const calling = (path: string, result?: unknown) => ({
    ...at(api),
    request: { method: "GET", path },
    result,
  });
  const parts = {
    job: { status: "{% $response.status %}", at: "{% $response.headers.location %}" },
    first: "{% $response.body.items[0].id %} for {% id %}",
  };
  const steps = [
    calling("text", "text"),
    calling("empty", "empty"),
    calling("event"),
    calling("job", parts),
  ];
  await user.apply(sequence("flow", steps, { reply: at(end) }));

  await sendData(user, "sequence/flow", "a", { text: "old" });
  await user.drained("sequence/flow");

  expect(bodiesOf(api)).toEqual(["", "", "", ""]);
  expect(bodiesOf(end)).toEqual([
    '{"text":"42","empty":null,"job":{"status":202,"at":"/jobs/7"},"first":"7 for a"}',
  ]);
});

test("a failed expression is a dead letter at once, which a fixed manifest can replay", async ({
  user,
  service,
}) => {
  const api = await service(() => json({}));
  const flow = (path: string) =>
    sequence("flow", [{ ...at(api), request: { path }, result: "r", delivery: { retry: 5 } }]);
  await user.apply(flow("/{% data.skew %}"));

  await sendData(user, "sequence/flow", "misspelt", { sku: "tea" });
  await user.drained("sequence/flow");
  await sendData(user, "sequence/flow", "list", [1]);
  await user.drained("sequence/flow");

  expect(api.calls).toEqual([]);
  const failed = { reason: "expression", code: 422, attempts: 1 };
  expect(await user.deadLetters()).toMatchObject([
    {
      ...failed,
      response: 'request.path: {% data.skew %}: it has no value; data has no "skew", only sku',
    },
    { ...failed, response: expect.stringContaining("not a JSON object") },
  ]);
  expect(await user.delivering("Sequence", "flow")).toMatchObject({ status: "True" });

  await user.apply(flow("/{% data.sku %}"));
  await user.must(["dead", "replay", "--where", "id=misspelt"]);
  await expect.poll(() => api.calls).toMatchObject([{ path: "/tea" }]);
});

test("a response that cannot be kept is a dead letter that names the cause", async ({
  user,
  service,
}) => {
  const api = await service(({ path }, response) => {
    if (path === "/binary") return { headers: { "content-type": "image/png" }, body: "png" };
    if (path === "/huge") return json(`"${"x".repeat(1_100_000)}"`);
    if (path === "/large") return json(`"${"x".repeat(600_000)}"`);
    response.writeHead(202, { "content-length": 100 }).write("{", () => response.destroy());
    return undefined;
  });
  await user.apply(
    sequence("flow", [{ ...at(api), request: { method: "GET", path: "{% id %}" }, result: "r" }]),
  );

  for (const id of ["binary", "huge", "large", "cut"]) {
    await sendData(user, "sequence/flow", id, {
      padding: "x".repeat(id === "large" ? 600_000 : 0),
    });
    await user.drained("sequence/flow");
  }

  expect(await user.deadLetters()).toMatchObject([
    { reason: "expression", response: "result: the response's body is binary (image/png)" },
    { reason: "expression", response: expect.stringContaining("--max-event-bytes") },
    { reason: "expression", response: expect.stringContaining("with the response in it") },
    { reason: "network" },
  ]);
});

test("with no result, every 2xx is a success, even if its body breaks off", async ({
  user,
  service,
}) => {
  const api = await service(({ path }, response) => {
    response.writeHead(Number(path.slice(1)), { "content-length": 100 });
    response.write("{", () => response.destroy());
    return undefined;
  });
  const end = await service();
  await user.apply(sequence("flow", [{ ...at(api), request: { path: "{% id %}" } }, at(end)]));

  await user.send("sequence/flow", "200", "201");
  await user.drained("sequence/flow");

  expect([end.ids.toSorted(), await user.deadLetters()]).toEqual([["200", "201"], []]);
});

test("when skips a step, and ends a branch or a Subscription", async ({ user, service }) => {
  const [step, branch, subscriber] = await Promise.all([
    service(replying),
    service(replying),
    service(replying),
  ]);
  const [afterStep, afterOthers] = [await service(), await service()];
  const when = "data.total > 100";
  await user.apply(
    sequence("flow", [{ ...at(step), when }, at(afterStep)]),
    parallel("fan", [{ subscriber: at(branch), when }], { reply: at(afterOthers) }),
    channel("c"),
    subscription("s", "c", at(subscriber), { when: `{% ${when} %}`, reply: at(afterOthers) }),
  );

  for (const target of ["sequence/flow", "parallel/fan", "channel/c"]) {
    await sendData(user, target, "large", { total: 500 });
    await sendData(user, target, "small", { total: 5 });
    await sendData(user, target, "none", {});
    await user.drained(target);
  }

  expect([step.ids, branch.ids, subscriber.ids]).toEqual([["large"], ["large"], ["large"]]);
  expect(afterStep.ids.toSorted()).toEqual(["large", "none", "small"]);
  expect(afterOthers.ids).toEqual(["large", "large"]);
  expect((await user.get("Subscription", "s")).status.stopped).toBeUndefined();
  expect(await user.deadLetters()).toEqual([]);
});

test("events that are skipped use none of rateLimit, and keep their order", async ({
  user,
  service,
}) => {
  const [api, end] = [await service(), await service()];
  // At this rate a second call would take a quarter of an hour.
  const limited = { ...at(api), when: 'id = "e29"', request: {}, delivery: { rateLimit: 0.001 } };
  await user.apply(sequence("flow", [limited, at(end)], { delivery: { ordered: true } }));

  await user.send("sequence/flow", ...ids(30));
  await user.drained("sequence/flow");

  expect([api.calls.length, end.ids]).toEqual([1, ids(30)]);
});

test("statuses override what is retried, what fails and what succeeds", async ({
  user,
  service,
}) => {
  const api = await service(({ path }) => json({ said: path }, Number(path.slice(1))));
  const end = await service();
  const statuses = { retry: [401, 202], fail: [404], succeed: [409] };
  const step = { ...at(api), request: { path: "{% id %}" }, result: "r" };
  await user.apply(
    sequence("flow", [step], {
      reply: at(end),
      delivery: { retry: 1, backoffDelay: "1ms", statuses },
    }),
  );

  await sendMany(user, "sequence/flow", ["202", "400", "401", "404", "409", "503"]);
  await user.drained("sequence/flow");

  const attempts = (await user.deadLetters()).map((letter) => [letter.code, letter.attempts]);
  expect(Object.fromEntries(attempts)).toEqual({ 202: 2, 400: 1, 401: 2, 404: 1, 503: 2 });
  expect(bodiesOf(end)).toEqual(['{"id":"409","r":{"said":"/409"}}']);
});

test("a Trigger's request does not put the event back into its Broker", async ({
  user,
  service,
}) => {
  const chat = await service(() => json({ ok: true }));
  await user.apply(
    broker("b"),
    trigger("t", "b", at(chat), { request: { form: { text: "Order {% id %} & co" } } }),
  );

  await user.send("broker/b", "a");
  await user.drained("broker/b");

  expect(bodiesOf(chat)).toEqual(["text=Order%20a%20%26%20co"]);
});

test("a request to an Endpoint on NATS is not Ready, and says why", async ({ user }) => {
  await user.store(
    endpoint("api", { url: "nats:a.b" }),
    sequence("flow", [{ ...ref("Endpoint", "api"), request: {} }]),
  );

  await expect
    .poll(async () => (await user.ready("Sequence", "flow")).message)
    .toContain('"request" needs an http or https URL');
});

test("steps that an edit has swapped finish their events with their own requests", async ({
  user,
  service,
}) => {
  const api = await service();
  const flow = (...names: string[]) =>
    sequence(
      "flow",
      names.map((name) => ({ name, ...at(api), request: { path: `/${name}/{% id %}` } })),
    );
  await user.apply(flow("a", "b", "c"));
  await user.must(["pause", "sequence/flow", "--step", "b"]);
  await user.send("sequence/flow", "old");
  await expect.poll(() => api.calls).toHaveLength(1);

  await user.apply(flow("a", "c", "b"));
  await user.send("sequence/flow", "new");
  await user.must(["resume", "sequence/flow", "--step", "b"]);
  await user.drained("sequence/flow");

  const pathOf = (id: string) =>
    api.calls.flatMap(({ path }) => (path.endsWith(id) ? path[1] : [])).join("");
  expect([pathOf("old"), pathOf("new")]).toEqual(["abc", "acb"]);
});
