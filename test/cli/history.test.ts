import { expect } from "vitest";
import { sendMany } from "../harness/events.ts";
import {
  at,
  broker,
  echo,
  ids,
  ofType,
  ref,
  replying,
  sequence,
  test,
  trigger,
  type User,
} from "../harness/index.ts";
import { haltableGateway } from "../harness/inspection.ts";
import { ORDERS, openShop, placeOrders, rowsOf, storyOf } from "../harness/runbook.ts";

const LONG = 9007199254740993n;
/** No retry comes by itself while a test runs. */
const PATIENT = { delivery: { retry: 3, backoffPolicy: "linear", backoffDelay: "1h" } };

const json = async (user: User, ...args: string[]) =>
  JSON.parse(await user.must([...args, "-o", "json"]));

/** Attempts are recorded a moment after they end. */
const untilAttempts = (user: User, run: string, amount: number) =>
  expect
    .poll(async () => (await (await user.library()).timeline(run)).attempts)
    .toHaveLength(amount);

async function untilRetrying(user: User, amount: number) {
  const client = await user.library();
  const counts = async () =>
    (await client.describe(ORDERS)).steps.map((step) => step.retrying?.count);
  await expect.poll(counts).toContain(amount);
}

/** The runbook's flow, with these orders waiting for a retry at `charge`. */
async function shopInOutage(defer, user: User, from: number, amount: number) {
  const shop = await openShop(defer, user, PATIENT);
  shop.charge.behaviour = () => ({ status: 503, body: "no capacity" });
  await placeOrders(user, from, amount);
  await untilRetrying(user, amount);
  shop.charge.behaviour = replying;
  return shop;
}

/** The words of the command that a resend has printed last. */
const resumeArgsIn = (stderr: string) =>
  [...stderr.matchAll(/^ {2}millrace (resend .*)$/gm)].at(-1)![1].split(" ");

test("a run is followed through a Broker, a retry, a dead letter and a replay", async ({
  user,
  service,
}) => {
  const answers = [
    { status: 503, body: "busy\u001b[2J" },
    { status: 422, body: "no card" },
  ];
  const charge = await service((call) => answers.shift() ?? echo(call, { "ce-id": "paid" }));
  const ship = await service();
  const steps = [
    { name: "charge", ...at(charge) },
    { name: "ship", ...at(ship) },
  ];
  await user.apply(
    broker("shop"),
    trigger("placed", "shop", ref("Sequence", "orders"), ofType("placed")),
    trigger("other", "shop", at(ship), ofType("other")),
    sequence("orders", steps, { ...PATIENT, history: { keep: "2h", index: ["data.n"] } }),
  );
  const event = ["--type", "placed", "--attr", "id=a", "--data", `{"n":${LONG}}`];
  const sent = await user.cli(["send", "broker/shop", ...event]);
  expect(sent.stdout).toMatch(/^broker\/shop .*accepted event a\n$/);
  const [run] = /(?<=history --run )\S+/.exec(sent.stderr)!;

  await untilRetrying(user, 1);
  const waits = /1 attempt failed, last error 503; next at .*, in \d+m/;
  const find = ["find", ORDERS, "--where", "id=a"];
  expect(await user.must(find)).toMatch(waits);
  expect(await json(user, ...find)).toMatchObject([{ run, retry: { attempts: 1 } }]);
  const described = await user.must(["describe", ORDERS]);
  expect(described).toMatch(/history +kept for 2h; indexed by id, subject, data\.n/);
  expect(described).toMatch(waits);
  await expect
    .poll(() => user.must(["history", "--run", run]))
    .toMatch(/matched +trigger\/placed\n[^]*503 busy\\u001b[^]*for attempt 2 at[^]*millrace retry/);

  expect(await user.must(["retry", ORDERS, "--run", run])).toBe("1 event made due\n");
  await user.drained(ORDERS);
  const [letter] = await user.listedLetters();
  expect(letter.run).toBe(run);
  expect(await user.must(["dead", "show"])).toMatch(new RegExp(`run +${run}`));
  await user.must(["dead", "replay", "--id", letter.id]);
  await user.drained(ORDERS);
  await untilAttempts(user, run, 5);

  const listed = await user.must(["history", "--where", `data.n=${LONG}`, "-o", "json"]);
  expect(listed).toContain(`{"n":${LONG}}`);
  expect(JSON.parse(listed)).toMatchObject([{ run, state: "done", event: { id: "a" } }]);
  const { attempts } = await json(user, "history", "--run", run);
  expect(attempts.map(({ step, code, outcome }) => [step, code, outcome])).toEqual([
    [null, 202, "delivered"],
    ["charge", 503, "retried"],
    ["charge", 422, "dead"],
    ["charge", 200, "delivered"],
    ["ship", 202, "delivered"],
  ]);
  expect(await user.must(["history", "--run", run])).toMatch(
    /dead, then replayed[^]*422 no card[^]*step ship[^]*id=paid[^]*resend .*--step ship/,
  );
});

test("what happened to an order?", async ({ defer, user }) => {
  const story = await storyOf("What happened to an order?");
  const { charge } = await openShop(defer, user);
  charge.behaviour = (call) => (call.id === "e42" ? { status: 422, body: "no card" } : echo(call));
  await placeOrders(user, 20, 25);
  await user.drained(ORDERS);

  const [row, ...others] = rowsOf(await user.must(story.next("history")));
  expect(row.slice(2)).toEqual(["dead", ORDERS, "e42", "test.event", "order-42"]);
  expect(others).toEqual([]);
  await untilAttempts(user, row[0], 2);
  expect(await user.must(story.next("history --run", row[0]))).toMatch(
    /step charge +dead[^]*422 no card[^]*millrace dead replay --id/,
  );
  expect(rowsOf(await user.must(story.next("history"))).map(([run]) => run)).toEqual([row[0]]);
  expect(story.commands).toEqual([]);

  const { stdout, stderr } = await user.cli(["history"]);
  expect(rowsOf(stdout)).toHaveLength(20);
  expect(stderr).toContain("--limit shows more");
  expect(await user.cli(["history", "--where", "order=42", "-o", "json"])).toMatchObject({
    code: 0,
    stdout: "[]\n",
    stderr: expect.stringContaining("write data.order"),
  });
});

test("a service lost what it was sent", async ({ defer, user }) => {
  const story = await storyOf("A service lost what it was sent");
  const { charge, ship } = await openShop(defer, user);
  await placeOrders(user, 0, 5);
  await user.drained(ORDERS);

  const place = "resent to sequence/orders step ship\n";
  expect(await user.must(story.next("resend"))).toBe(`5 events would be ${place}`);
  expect(await user.must(story.next("resend"))).toBe(`5 events ${place}`);
  await user.drained(ORDERS);

  expect([charge.calls.length, ship.calls.length]).toEqual([5, 10]);
  expect(story.commands).toEqual([]);
});

test("a resend that is stopped in any way prints how to go on without repeats", async ({
  defer,
  mesh,
  user,
  service,
}) => {
  const step = await service();
  await user.apply(sequence("flow", [at(step)]));
  await sendMany(user, "sequence/flow", ids(60));
  await user.drained("sequence/flow");
  const second = await haltableGateway(defer, mesh, user.namespace);
  const untilMoreCalls = () =>
    expect.poll(() => step.calls.length).toBeGreaterThan(step.calls.length);
  const resend = ["resend", "sequence/flow", "--step", "0", "--since", "1h", "--rate", "5"];

  const interrupted = user.start(defer, resend);
  await interrupted.printed(/If this is interrupted.*\n.*--resume/, "stderr");
  await untilMoreCalls();
  expect(await interrupted.stop("SIGINT")).not.toBe(0);
  expect(interrupted.stderr).toMatch(/not complete.*\n.*--since \d{4}-.*--resume/);

  const orphaned = second.user.start(defer, resumeArgsIn(interrupted.stderr));
  await orphaned.printed(/--resume/, "stderr");
  await untilMoreCalls();
  await second.process.stop("SIGKILL");
  expect(await orphaned.exited).toBe(1);
  expect(orphaned.stderr).toMatch(/not complete[^]*--resume[^]*cut short/);

  const { count, sentBefore } = await json(user, ...resumeArgsIn(orphaned.stderr), "--rate", "999");
  await user.drained("sequence/flow");
  expect(sentBefore).toBeGreaterThan(0);
  expect(count + sentBefore).toBe(60);
  expect(step.ids.slice(60).toSorted()).toEqual(ids(60).toSorted());
});

test("a service is back, and its events still wait", async ({ defer, user }) => {
  const story = await storyOf("A service is back");
  const { ship } = await shopInOutage(defer, user, 41, 3);

  expect(await user.must(story.next("describe"))).toMatch(/retrying +3 events/);
  expect(await user.must(story.next("retry"))).toBe("1 event made due\n");
  const history = story.next("history");
  await expect.poll(() => user.must(history)).toMatch(/done .*e42/);
  expect(ship.ids).toEqual(["e42"]);
  expect(await user.must(story.next("retry"))).toBe("2 events made due\n");
  await user.drained(ORDERS);

  expect(ship.ids).toHaveLength(3);
  expect(story.commands).toEqual([]);
});

test("an order must not go through", async ({ defer, user }) => {
  const story = await storyOf("An order must not go through");
  const { ship } = await shopInOutage(defer, user, 41, 3);

  expect(await user.must(story.next("cancel"))).toBe("1 event would be cancelled\n");
  expect(await user.must(story.next("cancel"))).toBe("1 event cancelled\n");
  const list = story.next("dead list");
  await expect.poll(() => user.must(list)).toMatch(/e42 .*cancelled/);
  await user.must(["retry", ORDERS]);
  await user.drained(ORDERS);

  expect(ship.ids.toSorted()).toEqual(["e41", "e43"]);
  expect(story.commands).toEqual([]);
});

test("a customer asks to be forgotten", async ({ defer, user }) => {
  const story = await storyOf("A customer asks to be forgotten");
  await openShop(defer, user);
  await placeOrders(user, 41, 2);
  await user.drained(ORDERS);
  const customer = ["--where", `data.customer.id=${LONG}`];

  expect(await user.cli(["erase", ...customer])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("add --yes"),
  });
  expect(await json(user, "erase", ...customer, "--dry-run")).toEqual({
    runs: 1,
    events: 3,
    deadLetters: 0,
    dryRun: true,
  });
  // The other tests' namespaces have this customer too.
  expect(await user.must(story.next("erase"))).toMatch(/^\d+ runs? would be erased: /);
  expect(await user.must(story.next("erase"))).toMatch(/^\d+ runs? erased: /);
  expect(await user.must(story.next("history"))).toBe("");

  expect(await json(user, "history")).toMatchObject([{ event: { id: "e41" } }]);
  expect(story.commands).toEqual([]);
});

test("an overflow is worded as a letter that no call led to", async ({ user, service }) => {
  const capped = trigger("capped", "shop", at(await service()), { delivery: { maxBacklog: 1 } });
  await user.apply(broker("shop"), capped);
  await user.must(["pause", "trigger/capped"]);
  await user.send("broker/shop", "a", "b");
  await expect.poll(() => user.deadLetters()).toHaveLength(1);

  const [{ run }] = await user.deadLetters();
  const cause = "overflow: the backlog of trigger/capped was at its maxBacklog of 1";
  expect(await user.must(["dead", "list"])).toContain(cause);
  expect(await user.must(["dead", "show"])).toContain("with no call made");
  await expect
    .poll(() => user.must(["history", "--run", run]))
    .toMatch(/trigger\/capped +dead[^]*given up .*overflow/);
  expect(await json(user, "history", "--run", run)).toMatchObject({ attempts: [] });
});

test("where history is off, a search, a resend and describe say so", async ({ user, service }) => {
  const step = await service();
  await user.apply(sequence("flow", [at(step)], { history: { keep: "0s" } }));

  expect(await user.must(["describe", "sequence/flow"])).toMatch(/history +.*history\.keep is 0/);
  for (const verb of [["history"], ["resend", "--step", "0"]]) {
    const { stderr } = await user.cli([...verb, "sequence/flow", "--since", "1h"]);
    expect(stderr).toMatch(/warning: .*history/);
  }
});

test.for([
  ["resend trigger/a", /say which events to resend/],
  ["resend trigger/a --run r --rate 0", /events a second/],
  ["cancel sequence/a --step 0", /say which events to cancel/],
  ["erase --yes", /say which runs to erase/],
  ["erase --yes --where id=1 --run ", /an id from the RUN column/],
  ["history sequences", /name one resource/],
  ["history --since 1h --until 2h", /--since must be earlier/],
  ["history --run r --state dead", /cannot be used with/],
] as const)("`%s` is a usage error", async ([line, message], { user }) => {
  const { code, stderr } = await user.cli(line.split(" "));

  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(message) });
});

test("the library follows a run, and retries, cancels, resends and erases", async ({
  user,
  service,
}) => {
  const client = await user.library();
  const step = await service(() => 503);
  await user.apply(sequence("orders", [{ name: "ship", ...at(step) }], PATIENT));
  const a = await client.send(ORDERS, { type: "t", id: "a", data: { n: LONG } });
  const b = await client.send(ORDERS, { type: "t", id: "b", run: "its own" });
  expect(Object.keys(a)).not.toContain("run");
  expect(b.run).toBe("its own");
  await untilRetrying(user, 2);
  step.behaviour = () => 202;

  const { run } = a;
  expect(await client.find(ORDERS, { where: { id: "a" } })).toMatchObject([
    { run, retry: { attempts: 1, lastError: "503", nextAttempt: expect.any(Date) } },
  ]);
  expect(await client.cancel(ORDERS, { where: { id: "b" } })).toEqual({ cancelled: 1, left: [] });
  expect(await client.retry(ORDERS, { run })).toEqual({ retried: 1, left: [] });
  await user.drained(ORDERS);
  const [letter] = (await client.deadLetters()).letters;
  expect(letter).toMatchObject({ reason: "cancelled", code: 499 });
  expect(await client.history({ limit: 1 })).toMatchObject({
    runs: [{ run: letter.run, state: "dead", target: ORDERS }],
    hasMore: true,
  });
  expect((await client.history({ target: ORDERS, limit: Infinity })).runs).toHaveLength(2);

  let resume: string | undefined;
  const onStart = ({ token }) => (resume = token);
  const again = { step: "ship", run };
  expect(await client.resend(ORDERS, { ...again, onStart })).toMatchObject({ resent: 1 });
  expect(await client.resend(ORDERS, { ...again, resume })).toMatchObject({
    resent: 0,
    sentBefore: 1,
  });
  const signal = AbortSignal.abort(new Error("enough"));
  await expect(client.resend(ORDERS, { ...again, signal })).rejects.toThrow("enough");
  await untilAttempts(user, run, 3);
  expect(await client.timeline(run)).toMatchObject({
    event: { data: { n: LONG } },
    attempts: [{ step: "ship", code: 503, time: expect.any(Date) }, { code: 202 }, { code: 202 }],
    deliveries: [{ via: "accepted" }, { via: "resend" }],
  });

  const mistakes = [
    () => client.erase({ run: undefined, where: {} }),
    () => client.erase({ run, dryRun: "true" }),
    () => client.cancel(ORDERS, { step: "ship" }),
    () => client.resend(ORDERS, { step: "ship" }),
    () => client.timeline(undefined),
  ];
  for (const call of mistakes)
    await expect(call()).rejects.toMatchObject({ name: "ArgumentError" });
  await user.drained(ORDERS);
  expect(await client.erase({ run })).toEqual({ runs: 1, events: 2, deadLetters: 0 });
  await expect(client.timeline(run)).rejects.toMatchObject({ name: "NotFoundError" });
  for (const verb of [["history"], ["retry", ORDERS], ["erase", "--yes"]]) {
    expect(await user.cli([...verb, "--run", run])).toMatchObject({ code: 1, stdout: "" });
  }
});
