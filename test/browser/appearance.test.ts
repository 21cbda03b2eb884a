import axe from "axe-core";
import { expect } from "vitest";
import { faultsOf } from "./axe.ts";
import { button, link, sees, test } from "./chromium.ts";
import { goTo, openShop, VIEWS } from "./shop.ts";

test("each view passes axe-core, light and dark, and fits a phone", async ({
  mesh,
  defer,
  open,
}) => {
  const [shop, page] = await Promise.all([openShop(defer, mesh.url, 8), open(mesh.url)]);
  await Promise.all([shop.goWrong(), page.evaluate(axe.source)]);
  for (const [view, [hash, fill]] of Object.entries(VIEWS)) {
    await goTo(page, hash);
    await fill(page);
    expect({ view, faults: await faultsOf(page) }).toEqual({ view, faults: [] });
  }

  // Many Triggers are paged and filtered, and the one in trouble comes first.
  await goTo(page, "brokers/billing/invoices");
  await sees(page, "1–6 of 8");
  expect(
    await link(page, /customer/)
      .first()
      .textContent(),
  ).toMatch(/Paused customer-1/);
  await button(page, "Next").click();
  await sees(page, "7–8 of 8");
  await page.getByRole("searchbox").fill("customer-3");
  await expect
    .poll(() => link(page, /customer/).allTextContents())
    .toEqual([expect.stringContaining("customer-3")]);

  await page.route("**/millrace/v1/**", (route) => route.abort());
  await sees(page, "Lost the server");
  expect(await faultsOf(page)).toEqual([]);
  await page.route("**/millrace/v1/**", (route) =>
    route.fulfill({ status: 401, json: { kind: "Status", code: 401 } }),
  );
  await link(page, "Runs").click();
  await sees(page, "needs a token");
  expect(await faultsOf(page)).toEqual([]);
});
