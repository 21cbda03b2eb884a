import { randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { sendMany, settled } from "../harness/events.ts";
import { at, echo, ids, sequence, type User } from "../harness/index.ts";
import { button, link, sees, test } from "./chromium.ts";

const ORDERS = "sequence/orders";

const groupsLink = ({ url, namespace }: User) => `${url}/#/dead/sequences/${namespace}/orders`;

async function replay(page: Page) {
  await button(page, "Preview the replay").click();
  await button(page, /^Replay \d+ dead letters?$/).click();
  await sees(page, /dead letters? replayed/);
}

/** The ids of the dead letters in the table, or of those stored, the newest first. */
const shownIds = (page: Page) =>
  page.locator("tbody a").evaluateAll((all) => all.map(({ hash }) => hash.split("/").at(-1)));
const storedIds = async (user: User) => (await user.deadLetters()).map(({ id }) => id).toReversed();

test("letters are grouped by cause, and each group is replayed alone", async ({
  user,
  service,
  open,
}) => {
  const step = await service(({ id, attempt }) => {
    const error = id.startsWith("card") ? "card declined" : "currency not supported";
    const body = JSON.stringify({ error: `${error} for ${id}`, request: randomUUID() });
    return attempt > 1 ? 202 : { status: 422, body };
  });
  await user.apply(sequence("orders", [{ name: "charge", ...at(step) }]));
  await sendMany(user, ORDERS, [...ids(200, "card-"), ...ids(100, "money-")]);
  const page = await open(groupsLink(user));
  await page.getByRole("row", { name: /card declined.* 200 / }).waitFor();
  await page.getByRole("row", { name: /currency not supported.* 100 / }).waitFor();

  await page.getByRole("searchbox").fill("declined");
  await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
  await link(page, "step charge").click();
  await link(page, "See all 300 with this error").waitFor();
  const command = await page.getByText("millrace dead replay").locator("..").textContent();
  const [, cause] = /--cause '([^']*)'/.exec(command!)!;
  for (const text of [cause, '{"error":"card declined for card-7","request":"5"}']) {
    expect(await user.must(["dead", "replay", "--cause", text, "--dry-run"])).toContain("200 dead");
  }

  await replay(page);
  await link(page, "See its 100 dead letters with another error").waitFor();
  await user.drained(ORDERS);
  expect(step.ids.slice(300).toSorted()).toEqual(ids(200, "card-").toSorted());
});

test("a replay that fails again shows the new letters, on any page", async ({
  user,
  service,
  open,
}) => {
  await user.apply(sequence("orders", [{ name: "charge", ...at(await service(() => 422)) }]));
  await sendMany(user, ORDERS, ids(30));
  await user.drained(ORDERS);
  const page = await open(groupsLink(user));
  await link(page, "step charge").click();

  const byCommand = () => user.must(["dead", "replay", "--all"]);
  for (const [isOnSecondPage, replayAll] of [
    [false, byCommand],
    [true, () => replay(page)],
    [true, byCommand],
  ] as const) {
    await sees(page, "1–25 of 30");
    if (isOnSecondPage) {
      await button(page, "Next").click();
      await sees(page, "26–30 of 30");
    }
    await replayAll();
    await user.drained(ORDERS);
    await expect.poll(() => shownIds(page)).toEqual((await storedIds(user)).slice(0, 25));
  }
});

test("a letter links to its successor, at its own step or a later one", async ({
  user,
  service,
  open,
}) => {
  const charge = await service((call) => (call.attempt > 2 ? echo(call) : 422));
  const ship = await service(() => 400);
  await user.apply(sequence("orders", [at(charge), { name: "ship", ...at(ship) }]));
  await user.send(ORDERS, "order", "another");
  await user.drained(ORDERS);
  const [{ id }] = await user.deadLetters();
  const page = await open(`${user.url}/#/dead/${id}`);
  await sees(page, "The event");
  expect(await page.getByText("failed again").count()).toBe(0);

  await replay(page);
  await sees(page, "This event failed again");
  const [successor] = await storedIds(user);
  await page.reload();
  await sees(page, "It is not here");
  await link(page, `dead letter ${successor}`).click();

  await replay(page);
  await link(page, /^dead letter \d+$/).click();
  await link(page, "sequence/orders step ship").waitFor();
});

test("a letter that its sink has taken says so, and warns before a replay", async ({
  user,
  service,
  open,
}) => {
  const steps = [{ name: "charge", ...at(await service(() => 422)) }];
  await user.apply(sequence("orders", steps));
  await user.send(ORDERS, "a", "b");
  await user.drained(ORDERS);
  const [{ id }] = await user.deadLetters();
  const page = await open(`${user.url}/#/dead/${id}`);
  await sees(page, "none has taken it");

  // The sink takes it while its page is open.
  const delivery = { deadLetterSink: at(await service()) };
  await user.apply(sequence("orders", steps, { delivery }));
  await settled(user, ORDERS);
  await sees(page, "The dead-letter sink has taken it.");

  await page.goto(groupsLink(user));
  await sees(page, "2 taken by the sink");
  await link(page, "step charge").click();
  await sees(page, "The dead-letter sink has taken 2 of these.");
  await expect.poll(() => page.getByRole("row", { name: "Taken by the sink" }).count()).toBe(2);
});
