import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { type Defer, ROOT, scratchFolder } from "./command.ts";
import { BATCH, jsonEvent } from "./events.ts";
import { at, sequence } from "./manifests.ts";
import { replying, Service } from "./service.ts";
import { ids, type User } from "./user.ts";

export const ORDERS = "sequence/orders";

/** The commands under one heading of the runbook, to be taken one after the other. */
export async function storyOf(heading: string) {
  const page = await readFile(join(ROOT, "docs/runbook.md"), "utf8");
  const section = page.split(/^## /m).find((text) => text.startsWith(heading))!;
  const commands = section.match(/^millrace .*$/gm)!.map((line) => line.split(" ").slice(1));
  return {
    commands,
    /** `id` takes the place of the page's example of a dead letter's or a run's id. */
    next(start: string, id?: string) {
      const words = commands.shift()!;
      expect(words.join(" ")).toMatch(new RegExp(`^${start}`));
      return words.map((word) => (word === "17" || word === "RUN" ? (id ?? word) : word));
    },
  };
}

/** The flow that the runbook describes. */
export async function openShop(
  defer: Defer,
  user: User,
  spec: object = { delivery: { retryFor: "1h" } },
) {
  const [validate, charge] = [
    await Service.start(defer, replying),
    await Service.start(defer, replying),
  ];
  const ship = await Service.start(defer);
  const steps = Object.entries({ validate, charge, ship }).map(([name, service]) => ({
    name,
    ...at(service),
  }));
  await user.apply(sequence("orders", steps, spec));
  return { validate, charge, ship };
}

/**
 * Sends orders numbered from `from`. Orders 41 and 42 have customer ids that are equal as doubles.
 */
export async function placeOrders(user: User, from: number, amount: number, target = ORDERS) {
  for (let start = from; start < from + amount; start += 1_000) {
    const batch = ids(Math.min(1_000, from + amount - start)).map((_, index) => {
      const order = start + index;
      const data = `{"order":${order},"customer":{"id":${9007199254740951n + BigInt(order)}}}`;
      const event = jsonEvent(`e${order}`, { subject: `order-${order}`, data: "DATA" });
      return JSON.stringify(event).replace('"DATA"', data);
    });
    expect(await user.post(target, BATCH, `[${batch.join()}]`)).toMatchObject({ status: 202 });
  }
}

export const rowsOf = (table: string) =>
  table
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(/ {3,}/));

const drained = (user: User, target: string) =>
  user.must(["wait", target, "--for", "drained", "--timeout", "10m"]);

export async function aStepIsDown(defer: Defer, user: User, amount: number) {
  const story = await storyOf("A step is down");
  const { charge, ship } = await openShop(defer, user);
  charge.behaviour = () => 503;
  await placeOrders(user, 0, 3);
  const delivering = async () =>
    (await user.get("Sequence", "orders")).status.conditions.find(
      ({ type }) => type === "Delivering",
    );
  await expect.poll(delivering).toMatchObject({ reason: "Failing" });

  expect(await user.must(story.next("get"))).toMatch(
    /True +Failing +3 [^]*not delivering since \d{4}-.*step charge: .*503/,
  );
  const step = await user.must(story.next("describe"));
  expect(step).toMatch(
    /step 1: charge[^]*no \(Failing\)[^]*retryFor 1h[^]*gives up +after \d+ attempts/,
  );
  expect(step).not.toMatch(/validate|ship/);

  await user.must(story.next("pause"));
  await placeOrders(user, 3, amount - 3);
  await drained(user, "subscription/orders-kn-sequence-0");
  for (const field of ["subject", "data.customer.id"]) {
    const found = await user.must(story.next(`find .* ${field}=`));
    expect(rowsOf(found)).toEqual([["e42", "test.event", "order-42", "step charge", "waiting"]]);
  }

  charge.behaviour = replying;
  await user.must(story.next("resume"));
  await user.must(story.next("wait"));
  expect(await user.must(story.next("dead list"))).toBe("");
  expect(ship.ids.toSorted()).toEqual(ids(amount).toSorted());
  expect(story.commands).toEqual([]);
}

export async function aBadRelease(defer: Defer, user: User, amount: number) {
  const story = await storyOf("A bad release");
  const { validate, charge, ship } = await openShop(defer, user);
  charge.behaviour = () => ({ status: 422, body: "no such customer" });
  await user.send(ORDERS, "broken");
  await user.must(["send", ORDERS, "--type", "order.test", "--attr", "id=test"]);
  await drained(user, ORDERS);
  charge.behaviour = () => ({ status: 400, body: "unknown field" });
  await placeOrders(user, 0, amount);
  await drained(user, ORDERS);

  expect(rowsOf(await user.must(story.next("dead list")))).toHaveLength(50);
  expect(await user.must(story.next("dead show"))).toMatch(/step charge[^]*400 unknown field/);
  charge.behaviour = replying;
  expect(await user.must(story.next("dead replay"))).toBe(
    `${amount} dead letters would be replayed\n`,
  );
  expect(await user.must(story.next("dead replay"))).toBe("1 dead letter replayed\n");
  await user.must(story.next("wait"));
  expect(ship.ids).toHaveLength(1);
  expect(await user.must(story.next("dead list"))).not.toContain(` ${ship.ids[0]} `);

  const stdout = `${amount - 1} dead letters replayed\n`;
  expect(await user.cli(story.next("dead replay"))).toEqual({ code: 0, stdout, stderr: "" });
  await user.must(story.next("wait"));
  const left = rowsOf(await user.must(story.next("dead list")));
  expect(left.map((row) => row[3])).toEqual(["broken", "test"]);

  const cwd = await scratchFolder(defer);
  await writeFile(join(cwd, "order.json"), '{"order": 9007199254740993}');
  await user.must(story.next("dead replay", left[0][0]), { cwd });
  expect(await user.must(story.next("dead purge"))).toBe("1 dead letter purged\n");
  await drained(user, ORDERS);

  expect(ship.ids.toSorted()).toEqual(["broken", ...ids(amount)].toSorted());
  expect(ship.calls.at(-1)!.body.toString()).toBe('{"order": 9007199254740993}');
  expect(validate.calls).toHaveLength(amount + 2);
  expect(await user.deadLetters()).toEqual([]);
  expect(story.commands).toEqual([]);
}
