import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, link, NARROW, overflowsOf, sees, test, WIDE } from "./chromium.ts";
import { goTo, openShop, VIEWS } from "./shop.ts";

/** Only contrast depends on the colours, so the dark page is checked for that alone. */
async function faultsOf(page: Page) {
  const check = (options: object) =>
    page.evaluate(async (given) => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"], ...given });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    }, options);

  await page.emulateMedia({ colorScheme: "light" });
  const faults = [...(await check({})), ...(await overflowsOf(page))];
  await page.emulateMedia({ colorScheme: "dark" });
  faults.push(...(await check({ runOnly: ["color-contrast", "link-in-text-block"] })));
  await page.setViewportSize(NARROW);
  await expect.poll(() => overflowsOf(page)).toEqual([]);
  await page.setViewportSize(WIDE);
  return faults;
}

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
  await link(page, "Search").click();
  await sees(page, "needs a token");
  expect(await faultsOf(page)).toEqual([]);
});
