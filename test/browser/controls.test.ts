import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, broker, ids, sequence, trigger } from "../harness/index.ts";
import { button, link, linkTo, sees, test } from "./chromium.ts";

const ORDERS = "sequence/orders";

/** Stops the page's timers, so that a second press comes "at once" however busy the machine is. */
async function stopTime(page: Page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
}

const focusedTag = (page: Page) => page.evaluate(() => document.activeElement?.tagName);

test("a second click or Enter at once is not a second event", async ({ user, service, open }) => {
  const step = await service();
  await user.apply(sequence("orders", [at(step)]));
  const page = await open(linkTo(user, ORDERS, "/events"));
  const send = button(page, "Send");
  await send.waitFor();
  await stopTime(page);

  // The answer comes between the two presses, as it does from a gateway nearby.
  await send.click();
  await sees(page, "Accepted as");
  await send.click({ force: true });
  await page.getByLabel("Type").press("Enter");
  await page.clock.resume();

  await page.getByLabel("Type").fill("meant");
  await send.click();
  const types = () => step.calls.map(({ headers }) => headers["ce-type"]);
  await expect.poll(types).toContain("meant");
  await user.drained(ORDERS);
  expect(types()).toEqual(["dev.millrace.test", "meant"]);
});

test("Enter twice on Pause leaves it paused", async ({ user, service, open }) => {
  await user.apply(sequence("orders", [at(await service())]));
  const page = await open(linkTo(user, ORDERS));
  let requests = 0;
  page.on("request", (request) => (requests += Number(request.url().endsWith("/pause"))));
  await button(page, "Pause the Sequence").focus();
  await stopTime(page);

  await page.keyboard.press("Enter");
  // Effects run on timers, so a little time must pass before the page reads again.
  await expect
    .poll(
      async () => {
        await page.clock.runFor(5);
        return button(page, "Resume the Sequence").count();
      },
      { interval: 100 },
    )
    .toBe(1);
  await page.keyboard.press("Enter");
  await page.clock.resume();
  await button(page, "Resume the Sequence").click({ trial: true });
  expect(requests).toBe(1);
  expect(await user.delivering("Sequence", "orders")).toMatchObject({ reason: "Paused" });
});

test("the focus stays nearby when its element goes", async ({ user, service, open }) => {
  const step = await service(({ attempt }) => (attempt > 1 ? 202 : 400));
  await user.apply(sequence("orders", [{ name: "charge", ...at(step) }]));
  await user.send(ORDERS, "a", "b");
  await user.drained(ORDERS);
  const page = await open(`${user.url}/#/dead/sequences/${user.namespace}/orders`);
  await link(page, "step charge").click();

  await page.getByRole("link", { name: "b", exact: true }).focus();
  await user.must(["dead", "purge", "--where", "id=b"]);
  await expect.poll(() => page.locator("tbody tr").count()).toBe(1);
  expect(await focusedTag(page)).toBe("TBODY");

  await button(page, "Preview the replay").press("Enter");
  await button(page, "Replay 1 dead letter").press("Enter");
  await sees(page, "None is left");
  expect(await page.evaluate(() => document.activeElement?.closest("aside") !== null)).toBe(true);
});

test("a filter starts at the first page, and is still there after Back", async ({
  user,
  service,
  open,
}) => {
  const sink = await service();
  const names = [...ids(8, "eu-"), "us"];
  await user.apply(broker("hub"), ...names.map((name) => trigger(name, "hub", at(sink))));
  const page = await open(linkTo(user, "broker/hub"));
  await button(page, "Next").click();
  await sees(page, "7–9 of 9");
  await page.getByRole("searchbox").fill("eu-");
  await sees(page, "1–6 of 8");

  await link(page, "Its dead letters").click();
  await sees(page, "No dead letters");
  await page.goBack();
  await sees(page, "1–6 of 8");
});

test("search ignores white space around an id, and ages ignore the browser's clock", async ({
  user,
  service,
  open,
}) => {
  await user.apply(sequence("orders", [at(await service(() => 400))]));
  await user.send(ORDERS, "pasted");
  await user.drained(ORDERS);
  const page = await open(`${user.url}/#/runs`);
  await page.clock.setSystemTime(Date.now() + 5 * 3_600_000);

  await page.getByLabel("Find").fill(" pasted\t ");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "1 run" }).waitFor();
  await link(page, "pasted").click();
  await link(page, /dead letter \d+/).click();
  await sees(page, "What went wrong");
  expect(await page.locator("time").textContent()).toMatch(/^\d+s ago$/);
});

test("a backlog that rises briefly is not Growing, and one that goes on rising is", async ({
  user,
  service,
  open,
}) => {
  await user.apply(sequence("orders", [{ name: "charge", ...at(await service()) }]));
  const page = await open(linkTo(user, ORDERS));
  await link(page, /Ready charge/).waitFor();
  // The gateway's own answer, with a backlog that rises at each poll.
  let backlog = 0;
  await page.route("**/millrace/v1/graph", async (route) => {
    const response = await route.fetch();
    const graph = await response.json();
    graph.steps[0].backlog = backlog += 10;
    await route.fulfill({ response, json: graph });
  });
  await link(page, /Ready charge .* 30 waiting/).waitFor();
  await link(page, /Growing charge/).waitFor();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
