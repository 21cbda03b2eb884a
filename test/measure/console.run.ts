import { expect } from "vitest";
import { button, link, sees, test } from "../browser/chromium.ts";
import { request } from "../harness/control.ts";
import { at, sequence, startUp, User } from "../harness/index.ts";
import { placeOrders } from "../harness/runbook.ts";

/* This prints figures. It checks only that the work was done, never how fast. */

const FLOWS = 100;
const LETTERS = 100_000;
/** The rest are spread over the other flows. */
const IN_FIRST_FLOW = 90_100;
const LONG = { timeout: 1_800_000, interval: 2_000 };

const show = (figure: string) => process.stdout.write(`${figure}\n`);

async function time(what: string, runs: number, work: () => Promise<unknown>) {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    times.push(Math.round(performance.now() - started));
  }
  show(`${what}: ${times.join(", ")} ms`);
}

test("the console with 100 flows and 100,000 dead letters", async ({ defer, service, open }) => {
  const mesh = await startUp(defer, ["--sync", "2m", "--log-level", "error"]);
  const user = new User(mesh.url);
  const refusing = await service(({ id }) => ({
    status: id.endsWith("7") ? 422 : 400,
    body: "no",
  }));
  const steps = ["validate", "charge", "ship"].map((name) => ({ name, ...at(refusing) }));
  const names = Array.from({ length: FLOWS }, (_, index) => `flow-${index}`);
  await user.must(["apply", "-f", "-", "--wait", "--timeout", "10m"], {
    stdin: JSON.stringify(names.map((name) => sequence(name, steps))),
  });
  for (const [index, name] of names.entries()) {
    const amount = index === 0 ? IN_FIRST_FLOW : (LETTERS - IN_FIRST_FLOW) / (FLOWS - 1);
    await placeOrders(user, 0, amount, `sequence/${name}`);
  }
  const ask = async (route: string, body = {}) =>
    (await request("POST", `${user.url}/millrace/v1/${route}`, body)).body;
  const isSettled = async () => (await ask("overview")).entries.every(({ backlog }) => !backlog);
  await expect.poll(isSettled, LONG).toBe(true);

  // Each run has a new browser context, and so an empty cache.
  const firstViews: number[] = [];
  for (let run = 0; run < 5; run++) {
    const page = await open(`${mesh.url}/`);
    const shownAt = await page.waitForFunction(
      () => document.body.textContent.includes("100,000 dead letters") && performance.now(),
    );
    firstViews.push(Math.round(Number(await shownAt.jsonValue())));
    await page.close();
  }
  show(`the first view, from the start of navigation: ${firstViews.join(", ")} ms`);
  await time("one poll of the overview", 5, () => ask("overview"));
  const flow = { kind: "Sequence", namespace: "default", name: "flow-0" };
  await time("one poll of a graph", 5, () => ask("graph", flow));

  await time("sorting the dead letters, once", 1, async () => {
    while ((await ask("dead-letters/groups")).unsorted !== 0);
  });
  await time("one poll of the groups", 5, () => ask("dead-letters/groups"));

  const page = await open(`${mesh.url}/#/dead/sequences/default/flow-0`);
  await sees(page, "90,100 dead letters");
  await time("opening a group", 1, async () => {
    await page
      .getByRole("row", { name: /Answered 400/ })
      .getByRole("link")
      .click();
    await sees(page, "1–25 of 81,090");
  });
  await time("its next page", 1, async () => {
    await button(page, "Next").click();
    await sees(page, "26–50 of 81,090");
  });
  await link(page, /^e\d+$/)
    .first()
    .click();
  await sees(page, "What went wrong");

  const key = { kind: "Subscription", namespace: "default", name: "flow-0-kn-sequence-0" };
  await time("a page near the oldest", 3, async () => {
    const page = await ask("dead-letters/page", {
      ...key,
      reason: "status",
      code: 400,
      before: 99,
    });
    expect(page.rows).toHaveLength(25);
  });
});
