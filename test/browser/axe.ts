import type { Page } from "playwright-core";
import { expect } from "vitest";
import { NARROW, overflowsOf, WIDE } from "./chromium.ts";

/** The page must have run axe-core's source. Only contrast depends on the colours, so the dark page is checked for that alone. */
export async function faultsOf(page: Page) {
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
