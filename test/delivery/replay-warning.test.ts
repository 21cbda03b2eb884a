import { dirname, join } from "node:path";
import { expect } from "vitest";
import { settled } from "../harness/events.ts";
import { at, COMMAND, sequence, test } from "../harness/index.ts";

const { createClient } = await import(join(dirname(COMMAND), "library/client.js"));
const WARNING = "a dead-letter sink has already taken";

/** Two flows have a letter each for "taken" and "refused", in turns. Their sink takes the first. */
async function makeLetters({ user, service }) {
  const step = await service(() => 400);
  const sink = await service(({ id }) => (id === "taken" ? 202 : 400));
  const flow = (name) => sequence(name, [at(step)], { delivery: { deadLetterSink: at(sink) } });
  await user.apply(flow("one"), flow("two"));
  for (const name of ["one", "two"]) await user.send(`sequence/${name}`, "taken", "refused");
  for (const name of ["one", "two"]) await settled(user, `sequence/${name}`);
  step.behaviour = () => 202;
}

test("the list, the dry run and the replay all tell of letters that a sink has taken", async ({
  user,
  service,
}) => {
  await makeLetters({ user, service });
  const untaken = ["--where", "id=refused"];

  const table = await user.must(["dead", "list"]);
  expect(table).toMatch(/ taken +1 +400 \(taken by sink\)$/m);
  expect(table).toMatch(/ refused +1 +400$/m);

  expect(await user.cli(["dead", "replay", "--all", "--dry-run"])).toEqual({
    code: 0,
    stdout: "4 dead letters would be replayed\n",
    stderr: expect.stringMatching(
      new RegExp(`warning: ${WARNING} 2 dead letters[^]*2 of them already taken by a sink`),
    ),
  });
  const json = await user.must(["dead", "purge", "--all", "--dry-run", "-o", "json"]);
  expect(JSON.parse(json)).toEqual({ count: 4, takenBySink: 2, kept: [], dryRun: true });

  expect(await user.cli(["dead", "replay", ...untaken])).toMatchObject({ code: 0, stderr: "" });
  expect(await user.cli(["dead", "replay", "--all"])).toEqual({
    code: 0,
    stdout: "2 dead letters replayed\n",
    stderr: expect.stringContaining(`warning: ${WARNING} 2 dead letters`),
  });
});

test("the library warns too, and only of letters that go back", async ({ user, service }) => {
  await makeLetters({ user, service });
  const client = createClient({ server: user.url, namespace: user.namespace });
  await client.delete("sequence/one");

  const expected = {
    replayed: 2,
    kept: [{ count: 2, cause: expect.any(String) }],
    takenBySink: 1,
    warnings: [expect.stringContaining(`${WARNING} 1 dead letter,`)],
  };
  expect(await client.replay({ all: true, dryRun: true })).toEqual(expected);
  expect(await client.replay({ all: true })).toEqual(expected);
});
