import { expect } from "vitest";
import { channel, scratchFolder, startUp, User } from "../harness/index.ts";
import { lastingPort } from "../harness/ports.ts";
import { button, link, sees, test } from "./chromium.ts";

const NEWS = "#/channels/default/news/events";

test("it asks for each token when it needs it, and notices a lost server", async ({
  defer,
  open,
}) => {
  const args = ["--port", String(await lastingPort()), "--data", await scratchFolder(defer)];
  const start = (env: object) => startUp(defer, [...args, "--ingress-port", "0"], { env });
  const first = await start({ MILLRACE_PUBLISH_TOKEN: "to-publish" });
  await new User(first.url).apply(channel("news"));
  expect((await fetch(`${first.ingress}/`)).status).toBe(404);

  const page = await open(`${first.url}/${NEWS}`);
  await button(page, "Send").click();
  await page.getByLabel("Publish token").fill("to-publish");
  await page.keyboard.press("Enter");
  await sees(page, "Accepted as");

  await link(page, "Overview").click();
  await sees(page, "All is well");
  await first.process.stop();
  await page.getByRole("alert").filter({ hasText: "Lost the server" }).waitFor();
  await link(page, "channel/news").waitFor();

  await start({ MILLRACE_ADMIN_TOKEN: "to-admin", MILLRACE_PUBLISH_TOKEN: "another" });
  await page.getByLabel("Admin token").fill("wrong");
  await page.keyboard.press("Enter");
  await sees(page, "The server refused that token");
  await page.getByLabel("Admin token").fill("to-admin");
  await page.keyboard.press("Enter");
  await link(page, "channel/news").waitFor();
  expect(await page.getByRole("alert").count()).toBe(0);

  // The admin's token sends too, whatever publish token was kept.
  await page.goto(`${first.url}/${NEWS}`);
  await page.reload();
  await button(page, "Send").click();
  await sees(page, "Accepted as");
  expect(await page.evaluate(() => localStorage.length + document.cookie.length)).toBe(0);
});

test("polls wait for one another, rest in a hidden tab, and outlast an outage", async ({
  mesh,
  open,
}) => {
  const page = await open(mesh.url);
  await page.clock.install();
  await page.reload();
  await sees(page, "Nothing runs here yet");
  await page.clock.pauseAt(Date.now() + 60_000);
  // Counted in the page, where a call is seen as soon as it is made.
  await page.evaluate(() => {
    const send = window.fetch;
    window.held = [];
    window.fetch = (...args) =>
      new Promise((resolve, reject) =>
        window.held.push((isUp) => (isUp ? resolve(send(...args)) : reject(new TypeError()))),
      );
  });
  const callsAfter = async (ms: number) => {
    await page.clock.runFor(ms);
    return page.evaluate(() => window.held.length);
  };
  const answer = (isUp: boolean) => page.evaluate((up) => window.held.at(-1)(up), isUp);
  const setHidden = (value: boolean) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);

  await expect.poll(() => callsAfter(2_000)).toBe(1);
  expect(await callsAfter(8_000)).toBe(1);
  await setHidden(true);
  await answer(false);
  await sees(page, "Lost the server");
  expect(await callsAfter(60_000)).toBe(1);

  await setHidden(false);
  expect(await callsAfter(0)).toBe(2);
  await answer(true);
  await page.getByRole("alert").waitFor({ state: "detached" });
});
