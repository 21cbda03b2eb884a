import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { bodiesOf, sendData } from "../harness/api.ts";
import { sendMany } from "../harness/events.ts";
import {
  at,
  broker,
  ids,
  millrace,
  type Server,
  sequence,
  startUp,
  test,
  trigger,
  User,
} from "../harness/index.ts";

const LOOP = "($again := function($n) { $again($n + 1) }; $again(0))";
const BACKTRACK = `$contains("${"a".repeat(60)}!", /^(a+)+$/)`;
const DOUBLE = '($twice := function($s) { $twice($uppercase($s & $s)) }; $twice("x"))';

/** The processes that run the engine for this server. */
function evaluatorsOf({ process: { pid } }: Server) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1").split(" ");
  return children
    .filter((child) => child && procFile(child, "cmdline").includes("evaluator.js"))
    .map(Number);
}

function procFile(pid: number | string, name: string) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    return "";
  }
}

test("only a real calculation starts an evaluator, and it gets no environment", async ({
  defer,
  service,
}) => {
  const mesh = await startUp(defer, [], { env: { MILLRACE_TEST_MARK: "private" } });
  const [user, api] = [new User(mesh.url), await service()];
  const saying = (name: string, text: string) =>
    sequence(name, [{ ...at(api), request: { text } }]);
  await user.apply(saying("path", "{% data.id %}"), saying("sum", "{% 1 + 1 %}"));

  await user.send("sequence/path", "a");
  await user.drained("sequence/path");
  expect(evaluatorsOf(mesh)).toEqual([]);

  await user.send("sequence/sum", "b");
  await user.drained("sequence/sum");
  const [evaluator] = evaluatorsOf(mesh);
  expect(bodiesOf(api)).toEqual(["a", "2"]);
  expect(procFile(evaluator, "environ")).toMatch(/^(NODE_CHANNEL_\w+=\w+\0)+$/);

  // Even one that is busy for ever must not outlive a server that is killed.
  await user.apply(saying("loop", `{% ${LOOP} %}`));
  await user.send("sequence/loop", "c");
  await expect.poll(() => procFile(evaluator, "stat"), { interval: 10 }).toMatch(/\) R /);
  await mesh.process.stop("SIGKILL");
  await expect.poll(() => procFile(evaluator, "cmdline")).toBe("");
});

test("each sort of runaway is a dead letter, and the events around it are delivered", async ({
  user,
  service,
}) => {
  const api = await service();
  const when = `id = "loop" ? ${LOOP} : id = "regex" ? ${BACKTRACK} : id = "double" ? ${DOUBLE} : true`;
  await user.apply(sequence("flow", [{ ...at(api), when, delivery: { retry: 3 } }]));

  await sendMany(user, "sequence/flow", ["a", "loop", "b", "regex", "c", "double", "d"]);
  await user.drained("sequence/flow");

  expect(api.ids.toSorted()).toEqual(["a", "b", "c", "d"]);
  const tooLong = expect.stringMatching(
    /^when: .*ran for more than 1000 ms \(--expression-timeout\)$/,
  );
  const failed = { reason: "expression", code: 422, attempts: 1 };
  expect(await user.deadLetters()).toMatchObject([
    { ...failed, event: { id: "loop" }, response: tooLong },
    { ...failed, event: { id: "regex" }, response: tooLong },
    // Which limit it meets first depends on the machine.
    { ...failed, event: { id: "double" }, response: expect.stringMatching(/256 MB|1000 ms/) },
  ]);
});

test("a string that doubles meets the limit on memory, however much time it has", async () => {
  const flags = ["eval", DOUBLE, "--expression-timeout", "1m"];
  const { code, stderr } = await millrace(flags);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("it needs more than 256 MB of memory"),
  ]);
});

test("1,000 runaways hold up no other flow, and an edit releases them", async ({
  mesh,
  user,
  service,
}) => {
  const [slow, quick] = [await service(), await service()];
  const guarded = (name: string, to, when: string) => sequence(name, [{ ...at(to), when }]);
  await user.apply(guarded("slow", slow, LOOP), guarded("quick", quick, "$length(id) > 0"));
  await sendMany(user, "sequence/slow", ids(1_000));
  await expect.poll(() => user.deadLetters()).not.toEqual([]);

  // Each is sent once the one before has arrived. Had they queued behind runaways, each would have
  // waited for at least one of those to end.
  const deadBefore = (await user.deadLetters()).length;
  for (const id of ids(40)) {
    await user.send("sequence/quick", id);
    await expect.poll(() => quick.ids, { interval: 5 }).toContain(id);
    expect((await fetch(`${mesh.url}/readyz`)).status).toBe(200);
  }
  expect((await user.deadLetters()).length - deadBefore).toBeLessThan(20);

  await user.apply(guarded("slow", slow, "$length(id) > 0"));
  await user.drained("sequence/slow");
  const dead = (await user.deadLetters()).map(({ event }) => event.id);
  expect(dead.length).toBeLessThan(64);
  expect([...slow.ids, ...dead].map(String).toSorted()).toEqual(ids(1_000).toSorted());
});

test("an evaluator that is killed again and again loses nothing, and blames nobody", async ({
  defer,
  service,
}) => {
  const mesh = await startUp(defer);
  const [user, api] = [new User(mesh.url), await service()];
  const flows = ["one", "two"];
  const request = { text: "{% id & ' ' & $sum([1..100]) %}" };
  await user.apply(...flows.map((name) => sequence(name, [{ ...at(api), request }])));
  const sent = ["first"];
  await user.send("sequence/one", "first");
  await user.drained("sequence/one");

  for (const round of ["a", "b", "c"]) {
    const [frozen] = evaluatorsOf(mesh);
    process.kill(frozen, "SIGSTOP");
    try {
      for (const name of flows) {
        const batch = ids(40, `${round}-${name}`);
        sent.push(...batch);
        await sendMany(user, `sequence/${name}`, batch);
      }
      // A second evaluator starts only while the first has a job. One flow goes on through the
      // second, and the other's jobs are in the frozen one.
      await expect.poll(() => api.calls).toHaveLength(sent.length - 40);
      expect(evaluatorsOf(mesh)).toHaveLength(2);
    } finally {
      process.kill(frozen, "SIGKILL");
    }
    for (const name of flows) await user.drained(`sequence/${name}`);
  }

  expect(await user.deadLetters()).toEqual([]);
  expect(bodiesOf(api).toSorted()).toEqual(sent.map((id) => `${id} 5050`).toSorted());
});

test("a jsonata filter reads data, and its errors count as no match and are shown", async ({
  mesh,
  user,
  service,
}) => {
  const [large, small, either] = [await service(), await service(), await service()];
  const isLarge = { jsonata: "data.total > 100" };
  await user.apply(
    broker("b"),
    trigger("large", "b", at(large), { filters: [isLarge, { exact: { type: "test.event" } }] }),
    trigger("small", "b", at(small), { filters: [{ not: isLarge }] }),
    trigger("either", "b", at(either), { filters: [{ any: [isLarge, { jsonata: "data.vip" }] }] }),
  );

  await sendData(user, "broker/b", "large", { total: 500 });
  await sendData(user, "broker/b", "none", {});
  await sendData(user, "broker/b", "text", { total: "many", vip: true });
  await sendData(user, "broker/b", "other", { total: "many" }, { "ce-type": "other" });
  await user.drained("broker/b");

  expect([large.ids, small.ids, either.ids.toSorted()]).toEqual([
    ["large"],
    ["none"],
    ["large", "text"],
  ]);
  expect(await user.deadLetters()).toEqual([]);
  const errorsOf = async (name: string) => (await user.get("Trigger", name)).status.filterErrors;
  await expect.poll(() => errorsOf("small")).toMatchObject({ count: 2 });
  // The event of another type failed the cheaper filter, so the expression never saw it.
  await expect
    .poll(() => errorsOf("large"))
    .toMatchObject({
      count: 1,
      lastMessage: expect.stringMatching(/^filters: {% data.total > 100 %}: /),
    });
  expect(await (await fetch(`${mesh.url}/metrics`)).text()).toMatch(
    /^millrace_filter_errors_total{.*"small".*} 2$/m,
  );
});

test("one Trigger's runaway filter holds up no other, and its events wait for the fix", async ({
  user,
  service,
}) => {
  const [slow, quick] = [await service(), await service()];
  const filtered = (name: string, to, jsonata: string) =>
    trigger(name, "b", at(to), { filters: [{ jsonata }] });
  await user.apply(
    broker("b"),
    filtered("slow", slow, LOOP),
    filtered("quick", quick, "$length(id) > 0"),
  );

  await sendMany(user, "broker/b", ids(300));
  await expect.poll(() => quick.calls).toHaveLength(300);

  await user.apply(filtered("slow", slow, "$number($substring(id, 1)) >= 290"));
  await user.drained("broker/b");
  expect(slow.ids.toSorted()).toEqual(ids(300).slice(290));
});
