import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { withHeaders } from "../harness/events.ts";
import { Support, tests } from "../harness/history.ts";
import {
  type Behaviour,
  eventHeaders,
  ids,
  sequence,
  type Service,
  test,
} from "../harness/index.ts";
import { json, keysOf, pathsOf, untilLetters, untilScheduled } from "../harness/steps.ts";

const FLOW = "sequence/f";

/** Answers with an id made from the path, unless `statuses` has something else for that path. */
const shop =
  (statuses: Record<string, number | number[]>): Behaviour =>
  ({ path, attempt }) =>
    [statuses[path] ?? []].flat().slice(0, attempt).at(-1) ??
    json({ id: path.slice(1).replace("/", "-") });

const call = (api: Service, name: string, more = {}) => ({
  name,
  uri: api.url,
  request: { path: `/${name}` },
  ...more,
});

const undoable = (api: Service, name: string, more = {}) =>
  call(api, name, { undo: { request: { path: "/undo/{% $result.id %}" } }, ...more });

const undosOf = (api: Service) => pathsOf(api).filter((path) => path.startsWith("/undo"));

test("a failure for good undoes the finished calls, the last first, and its letter cannot be replayed", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const statuses = { "/ship": 422 };
  const api = await service(shop(statuses));
  const reserve = {
    name: "reserve",
    forEach: "data.items",
    concurrency: 1,
    uri: api.url,
    request: { path: "/reserve/{% $item %}" },
    undo: { request: { path: "/undo/{% $result.id %}/{% $item %}/{% data.charge.id %}" } },
  };
  const steps = [
    reserve,
    undoable(api, "gift", { when: "false" }),
    { name: "pause", delay: "10ms" },
    undoable(api, "charge", { result: "charge" }),
    undoable(api, "ship"),
  ];
  await user.apply(sequence("f", steps, { onFailure: "undo" }));

  const run = await support.send(FLOW, "a", { items: ["x", "y"] });

  expect(await untilLetters(user, 1)).toMatchObject([
    { step: "ship", code: 422, attempts: 1, undo: "undone" },
  ]);
  expect(undosOf(api)).toEqual([
    "/undo/charge",
    "/undo/reserve-y/y/charge",
    "/undo/reserve-x/x/charge",
  ]);
  expect(new Set(keysOf(api.calls)).size).toBe(api.calls.length);
  await user.drained(FLOW);
  expect((await support.search({ state: "undone" })).ids).toEqual(["a"]);
  expect((await support.story(run)).at(-1)).toBe("sequence/f ship undone 422 200 200 200");
  expect(await support.api.replayDeadLetters(support.nameOf(FLOW))).toMatchObject({
    done: 0,
    left: [{ cause: expect.stringContaining("resend") }],
  });

  statuses["/ship"] = 200;
  for (const step of ["charge", "ship"]) {
    expect(await support.api.resend({ ...support.nameOf(FLOW), step, run })).toMatchObject({
      done: 0,
      left: [{ cause: expect.stringContaining("undone") }],
    });
  }
  expect(await support.api.resend({ ...support.nameOf(FLOW), run })).toMatchObject({ done: 1 });
  await expect.poll(() => support.stateOf(run)).toBe("done");
});

test.for([
  { answers: [500], undo: "unknown" },
  { answers: [504, 503], undo: "unknown" },
  { answers: [502, 400], undo: "undone" },
  { answers: [503], undo: "undone" },
])("after $answers the letter is $undo", async ({ answers, undo }, { user, service }) => {
  const api = await service(shop({ "/ship": answers }));
  const delivery = { retry: 1, backoffDelay: "1ms" };
  const flow = (name: string, last: object) =>
    sequence(name, [undoable(api, "charge"), last], { onFailure: "undo", delivery });
  await user.apply(
    flow("f", call(api, "ship")),
    flow("g", { name: "all", parallel: [call(api, "ship")] }),
  );

  await user.send(FLOW, "a");
  await user.send("sequence/g", "b");

  const response = expect.stringContaining(undo === "unknown" ? "is unknown" : "");
  expect(await untilLetters(user, 2)).toMatchObject([
    { undo, response },
    { undo, response },
  ]);
  expect(undosOf(api)).toHaveLength(undo === "undone" ? 2 : 0);
});

test("a run that the flow's reply refuses is undone, and one whose reply is down is held", async ({
  user,
  service,
}) => {
  const api = await service(shop({ "/f": 400, "/g": 503 }));
  const flow = (name: string, step: object) =>
    sequence(name, [step], { onFailure: "undo", reply: { uri: `${api.url}/${name}` } });
  await user.apply(
    flow("f", { name: "all", parallel: [undoable(api, "a")] }),
    flow("g", undoable(api, "b")),
  );

  await user.send(FLOW, "refused");
  await untilLetters(user, 1);
  await user.send("sequence/g", "down");

  expect(await untilLetters(user, 2)).toMatchObject([{ undo: "undone" }, { undo: "unknown" }]);
  expect(undosOf(api)).toEqual(["/undo/a"]);
});

test("calls in flight end first, and one whose result fails is undone too", async ({
  user,
  service,
}) => {
  let refused;
  const refusal = new Promise((resolve) => (refused = resolve));
  const answer = shop({ "/bad": 400 });
  const api = await service(async (request, response) => {
    if (request.path === "/bad") response.on("finish", refused);
    if (request.path === "/slow") await refusal;
    return answer(request, response);
  });
  const calls = [
    undoable(api, "slow"),
    undoable(api, "bad"),
    undoable(api, "odd", { result: { x: "{% $response.body.nope %}" } }),
  ];
  await user.apply(sequence("f", [{ name: "all", parallel: calls, onFailure: "undo" }]));

  await user.send(FLOW, "a");

  expect(await untilLetters(user, 1)).toMatchObject([{ undo: "undone" }]);
  expect(undosOf(api).toSorted()).toEqual(["/undo/odd", "/undo/slow"]);
});

test("an undo that fails is a letter of its own, which an edit and a replay put right", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const api = await service(shop({ "/ship": 400, "/typo": 400 }));
  const flow = (path: string) =>
    sequence(
      "f",
      [
        undoable(api, "reserve"),
        call(api, "charge", { undo: { request: { path } } }),
        call(api, "ship"),
      ],
      { onFailure: "undo" },
    );
  await user.apply(flow("/typo"));
  const run = await support.send(FLOW, "a");

  expect(await untilLetters(user, 2)).toMatchObject([
    { undo: "failed", call: "undo charge" },
    { undo: "undone" },
  ]);
  await user.drained(FLOW);
  expect(await support.stateOf(run)).toBe("dead");
  await user.apply(flow("/undo/fixed"));
  expect(await support.api.replayDeadLetters(support.nameOf(FLOW))).toMatchObject({ done: 1 });

  await expect.poll(() => support.stateOf(run)).toBe("undone");
  expect(undosOf(api)).toEqual(["/undo/reserve", "/undo/fixed"]);
});

test("of a replay and an undo of the same letter, exactly one wins", async ({ user, service }) => {
  const support = new Support(user);
  const statuses = { "/ship": 400 };
  const api = await service(shop(statuses));
  await user.apply(sequence("f", [undoable(api, "charge"), call(api, "ship")]));
  await user.send(FLOW, ...ids(20));
  const letters = await untilLetters(user, 20);
  expect(letters[0].undo).toBe("possible");
  statuses["/ship"] = 200;

  const race = ({ id }, index) => {
    const selection = { namespace: user.namespace, ids: [id] };
    const verbs = [
      () => support.api.replayDeadLetters(selection),
      () => support.api.undoDeadLetters(selection),
    ];
    return Promise.all((index % 2 ? verbs : verbs.toReversed()).map((verb) => verb()));
  };
  const results = await Promise.all(letters.map(race));

  await user.drained(FLOW);
  const callsOf = (run: string) =>
    api.calls.filter(({ headers }) => headers["run-id"] === run).slice(2);
  expect(letters.map(({ run }) => callsOf(run).length)).toEqual(letters.map(() => 1));
  expect(results.map(([a, b]) => a.done + b.done)).toEqual(letters.map(() => 1));
});

test("an undo uses the steps that its run passed, and cancel only holds it", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const api = await service(shop({}));
  const later = { name: "later", delay: "3d" };
  await user.apply(sequence("f", [undoable(api, "old"), later], { onFailure: "undo" }));
  const run = await support.send(FLOW, "a");
  await untilScheduled(support, FLOW, 1);
  await user.apply(
    sequence("f", [undoable(api, "new"), undoable(api, "added"), later], { onFailure: "undo" }),
  );

  await support.api.cancel({ ...support.nameOf(FLOW), where: tests({ id: "a" }) });
  expect(await untilLetters(user, 1)).toMatchObject([{ reason: "cancelled", undo: "possible" }]);
  expect(undosOf(api)).toEqual([]);
  await support.api.undoDeadLetters(support.nameOf(FLOW));

  await expect.poll(() => support.stateOf(run)).toBe("undone");
  expect(undosOf(api)).toEqual(["/undo/old"]);
  const steps = async () => (await support.api.describe(support.nameOf(FLOW))).subscriptions;
  await expect.poll(steps).toHaveLength(3);
});

test("a letter that a sink has taken can be undone after its step has moved", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const [api, sink] = [await service(shop({ "/ship": 500 })), await service()];
  const flow = (...more: object[]) =>
    sequence("f", [undoable(api, "charge"), ...more, call(api, "ship")], {
      delivery: { deadLetterSink: { uri: sink.url } },
    });
  await user.apply(flow());
  await user.send(FLOW, "a");
  await expect.poll(() => user.deadLetters()).toMatchObject([{ takenBySink: true }]);
  await user.apply(flow(call(api, "old")));
  await user.apply(flow({ name: "nap", delay: "1ms" }));

  // The steps of the second version have no letter, so they go. The first version's `ship` stays.
  const steps = async () => (await support.api.describe(support.nameOf(FLOW))).subscriptions;
  await expect.poll(steps).toHaveLength(4);
  expect(await support.api.undoDeadLetters(support.nameOf(FLOW))).toMatchObject({ done: 1 });
  await expect.poll(() => undosOf(api)).toEqual(["/undo/charge"]);
});

test("a thousand items are undone, and their record stays out of the event", async ({
  user,
  service,
}) => {
  const support = new Support(user);
  const made = new Set();
  const api = await service(({ path }) => {
    if (path !== "/reserve") return path === "/ship" ? 400 : (made.delete(path.slice(6)), 200);
    const id = randomUUID();
    made.add(id);
    return json({ id });
  });
  await user.apply(
    sequence("f", [undoable(api, "reserve", { forEach: "data.items" }), call(api, "ship")]),
  );
  const data = { order: 7, items: ids(1_000) };
  await support.send(FLOW, "a", data);

  expect((await untilLetters(user, 1))[0].event.data).toEqual(data);
  expect(await support.findings(FLOW, { "data.order": 7 })).toHaveLength(1);
  expect(made.size).toBe(1_000);
  await support.api.undoDeadLetters(support.nameOf(FLOW));

  await user.drained(FLOW);
  expect(made.size).toBe(0);
});

test("a producer cannot lend its event the progress of another run", async ({
  user,
  service,
  nats,
}) => {
  const support = new Support(user);
  const api = await service(shop({ "/ship": 400 }));
  await user.apply(sequence("f", [undoable(api, "charge"), call(api, "ship")]));
  const letters = nats.subscribe(`millrace.advisory.dead.${user.namespace}.>`, { max: 1 });
  await nats.flush();
  await support.send(FLOW, "real");
  let progress;
  for await (const letter of letters) progress = letter.headers.get("Millrace-Progress");

  const headers = withHeaders({ ...eventHeaders("forged"), "Millrace-Progress": progress });
  await nats.request(user.subjectOf("channel/f-kn-sequence-1"), "{}", headers);

  expect((await untilLetters(user, 2)).map(({ undo }) => undo)).toEqual(["possible", undefined]);
});
