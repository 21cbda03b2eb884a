import { mkdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { ROOT, startUp } from "../harness/index.ts";
import { link, NARROW, overflowsOf, sees, test, WIDE } from "./chromium.ts";
import { openOrders } from "./orders.ts";
import { goTo, openShop, VIEWS } from "./shop.ts";

const FOLDER = join(tmpdir(), "millrace-screenshots");

async function shoot(page: Page, name: string) {
  await mkdir(FOLDER, { recursive: true });
  for (const [size, viewport] of Object.entries({ narrow: NARROW, wide: WIDE })) {
    await page.setViewportSize(viewport);
    await expect.poll(() => overflowsOf(page), { message: name, timeout: 3_000 }).toEqual([]);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const path = join(FOLDER, `${name}-${size}-${colorScheme}.png`);
      await page.screenshot({ path, fullPage: true });
    }
  }
}

test("draws each view", async ({ defer, open }) => {
  const mesh = await startUp(defer, ["--sync", "2m"]);
  const page = await open(mesh.url);

  async function visit(hash: string, text: string, name: string) {
    await goTo(page, hash);
    await sees(page, text);
    await shoot(page, name);
  }

  await visit("", "Nothing runs here yet", "empty-overview");
  await visit("dead", "No dead letters", "empty-dead");
  await visit("runs", "No runs are kept", "empty-runs");

  const shop = await openShop(defer, mesh.url, 200);
  await visit("", "All is well", "healthy-overview");
  await visit("sequences/default/orders", "This Sequence", "healthy-sequence");

  await shop.goWrong();
  for (const [name, [hash, fill]] of Object.entries(VIEWS)) {
    await goTo(page, hash);
    await fill(page);
    await shoot(page, `failing-${name}`);
  }

  await goTo(page, "sequences/default/orders");
  await link(page, /Failing ship/).waitFor();
  await mesh.process.stop();
  await sees(page, "Lost the server");
  await shoot(page, "disconnected");

  const locked = await startUp(defer, [], { env: { MILLRACE_ADMIN_TOKEN: "secret" } });
  const door = await open(locked.url);
  await sees(door, "needs a token");
  await door.screenshot({ path: join(FOLDER, "locked.png") });
  process.stdout.write(`The screenshots are in ${FOLDER}\n`);
});

test("draws steps that wait, fan out and undo", async ({ defer, open }) => {
  const mesh = await startUp(defer, ["--sync", "2m"]);
  const [{ views }, page] = await Promise.all([openOrders(defer, mesh.url), open(mesh.url)]);
  for (const [name, [hash, fill]] of Object.entries(views)) {
    await goTo(page, hash);
    await fill(page);
    await shoot(page, `steps-${name}`);
  }
});

test("draws the picture in the manual", async ({ defer, open }) => {
  const mesh = await startUp(defer, ["--sync", "2m"]);
  const shop = await openShop(defer, mesh.url, 2);
  await shop.goWrong();
  const page = await open(`${mesh.url}/#/${VIEWS.step[0]}`, { viewport: { ...WIDE, height: 646 } });
  // Steady traffic, for the rates.
  for (let tick = 0; tick < 50; tick++) await Promise.all([shop.order(4), sleep(100)]);
  await expect.poll(() => link(page, /Failing ship/).isVisible()).toBe(true);
  await page.screenshot({ path: join(ROOT, "docs/console.png") });
});
