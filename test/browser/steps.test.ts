import axe from "axe-core";
import { expect } from "vitest";
import { pathsOf } from "../harness/steps.ts";
import { faultsOf } from "./axe.ts";
import { button, link, sees, test } from "./chromium.ts";
import { MARKUP, openOrders } from "./orders.ts";
import { goTo } from "./shop.ts";

test("steps that wait, fan out and undo are shown and acted on", async ({ mesh, defer, open }) => {
  const [orders, page] = await Promise.all([openOrders(defer, mesh.url), open(mesh.url)]);
  const { api, runs, views } = orders;
  await page.evaluate(axe.source);
  async function visit(view: keyof typeof views, { isChecked = false } = {}) {
    const [hash, fill] = views[view];
    await goTo(page, hash);
    await fill(page);
    expect(await page.locator("main img").count()).toBe(0);
    if (isChecked) expect({ view, faults: await faultsOf(page) }).toEqual({ view, faults: [] });
  }
  async function press(...names: string[]) {
    for (const name of names) await button(page, name).click();
  }
  const offers = async (name: string | RegExp) => (await button(page, name).count()) > 0;

  await visit("overview");
  await sees(page, "0 events waiting, 2 scheduled");
  await visit("listener");
  await visit("parallel", { isChecked: true });
  await link(page, /forEach data.items .* has undo/).waitFor();
  await link(page, /Ready later delay 3d 1 scheduled 0 waiting/).waitFor();

  await visit("delayed");
  await sees(page, "item 1");
  await press("Make it due now…", "Make 1 event due");
  await page.getByRole("status").getByText("Done").waitFor();

  await visit("awaiting", { isChecked: true });
  await page.getByText(MARKUP, { exact: true }).waitFor();
  await visit("timedOut");
  await sees(page, "undo reserve item 0");

  await goTo(page, "runs?state=undone");
  await link(page, "refused").waitFor();
  expect(await link(page, "fine").count()).toBe(0);

  await visit("undoFailed");
  await page
    .getByRole("listitem")
    .filter({ hasText: /^undo charge, attempt 1 .* dead letter/ })
    .waitFor();
  await visit("undoneLetter");
  expect(await offers(/Preview/)).toBe(false);
  await visit("undone", { isChecked: true });
  await button(page, /^charge/).click();
  expect(await offers(/Preview|Resend to/)).toBe(false);
  await press("Resend from the first step…", "Resend 1 event");
  await expect.poll(() => pathsOf(api).filter((path) => path === "/ship/refused")).toHaveLength(2);

  await visit("unknownLetter", { isChecked: true });
  await press("Preview the undo", "Undo 1 dead letter");
  await sees(page, "marked as undone");
  expect(await offers(/Preview/)).toBe(false);
  await expect.poll(() => pathsOf(api)).toContain("/refund/lost");

  await visit("group");
  await goTo(page, `runs/${runs.risky}`);
  await press("Preview the undo", "Undo 1 dead letter");
  await page.getByRole("status").getByText("Undone", { exact: true }).waitFor();
});
