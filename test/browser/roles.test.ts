import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, sequence } from "../harness/index.ts";
import { startWithTokens, tokenOf } from "../harness/tokens.ts";
import { faultsOf } from "./axe.ts";
import { button, link, sees, test } from "./chromium.ts";

const ORDERS = { kind: "Sequence", namespace: "default", name: "orders" } as const;

async function signIn(page: Page, name: string) {
  await page.getByLabel("Personal or admin token").fill(tokenOf(name));
  await button(page, "Sign in").click();
  await page.getByRole("group", { name: "Signed in" }).getByText(name, { exact: true }).waitFor();
}

test("it says who is signed in, offers only what the role may do, and lists the trail", async ({
  defer,
  open,
  service,
}) => {
  const mesh = await startWithTokens(defer, {
    deploy: { role: "admin" },
    ann: { role: "operate", namespaces: ["default"] },
    support: { role: "read" },
    shop: { role: "publish" },
  });
  const admin = mesh.as("deploy");
  const manifests = [sequence("orders", [{ name: "ship", ...at(await service(() => 400)) }])];
  await admin.apply({ manifests, dryRun: false });
  await expect.poll(() => admin.pending([ORDERS], 1_000)).toEqual([]);
  const event = { specversion: "1.0", id: "a", source: "test", type: "order" };
  const { run } = await admin.publish(ORDERS, [JSON.stringify(event)]);
  await expect(mesh.as("support").purgeDeadLetters(ORDERS)).rejects.toThrow(/role read/);
  await expect.poll(async () => (await admin.letterGroups()).groups).toHaveLength(1);

  const page = await open(mesh.url);
  const actions = page.getByRole("button", { name: /^(Pause|Preview|Send|Resend)/ });
  async function actionsAt(hash: string, text: string) {
    await page.goto(`${mesh.url}/#/${hash}`);
    await sees(page, text);
    return actions.count();
  }
  await signIn(page, "shop");
  await sees(page, "This token can only send events");
  await button(page, "Sign out").click();

  await signIn(page, "support");
  expect(await actionsAt("sequences/default/orders", "This Sequence")).toBe(0);
  expect(await actionsAt("sequences/default/orders/events", "Its dead letters")).toBe(0);
  expect(await actionsAt("dead/1", "The event")).toBe(0);
  await actionsAt("dead", "by step and error");
  await page.getByRole("table").getByRole("link").click();
  await sees(page, "the newest first");
  expect(await actions.count()).toBe(0);
  await actionsAt(`runs/${run}`, "ship");
  const row = page.locator("button[aria-expanded]").first();
  if ((await row.getAttribute("aria-expanded")) === "false") await row.click();
  await sees(page, "The event as it entered");
  expect(await actions.count()).toBe(0);
  await button(page, "Sign out").click();

  await signIn(page, "ann");
  await sees(page, "operate in default");
  expect(await actionsAt("dead/1", "The event")).toBe(1);
  await actionsAt("sequences/default/orders", "This Sequence");
  await button(page, "Pause the Sequence").click();
  await button(page, "Resume the Sequence").waitFor();

  await link(page, "Audit").click();
  await expect
    .poll(() => page.locator("tbody tr").allInnerTexts())
    .toEqual([
      expect.stringMatching(/ann\s+pause\s+default\/sequence\/orders\s+Done\s+1/),
      expect.stringMatching(/support\s+purge\s+default\/sequence\/orders\s+Refused/),
      expect.stringMatching(/deploy\s+apply/),
    ]);
  await page.evaluate(axe.source);
  expect(await faultsOf(page)).toEqual([]);

  await button(page, "Sign out").click();
  await sees(page, "needs a token");
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});
